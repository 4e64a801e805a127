"""Judging on phones: the pages, the server and its address."""
