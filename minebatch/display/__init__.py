"""Boards and tables as text, pictures and plots."""
