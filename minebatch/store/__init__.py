"""The stored tables: summary files and folders of records."""
