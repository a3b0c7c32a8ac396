"""The stored tables: a file for each kind of table, and folders of records."""
