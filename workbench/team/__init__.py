"""A team folder as storage: layout, saving, marks, drafts and history."""
