"""The workflow's jobs: each reads files, calls the numeric code, and writes files."""
