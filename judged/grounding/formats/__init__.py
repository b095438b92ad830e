"""Web pages, Word files and PDFs, each read as headings, paragraphs and table rows."""
