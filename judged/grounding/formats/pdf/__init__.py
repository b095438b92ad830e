"""From the glyphs of a PDF to lines, and from lines to headings, paragraphs and table rows."""
