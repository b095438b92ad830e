"""The one reader of replies, messages and traces."""
