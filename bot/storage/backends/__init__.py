"""SQLite and PostgreSQL: opening, claiming and copying each."""
