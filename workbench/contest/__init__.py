"""The instructor's side, in four stages: collect, judge, score and feedback."""
