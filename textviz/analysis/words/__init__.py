"""Terms to tables: frequencies, what was removed, keywords, suggestions and one document's steps."""
