"""Win rates: comparing two of them, and finding where a curve of them crosses a level."""
