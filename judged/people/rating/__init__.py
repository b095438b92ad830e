"""People rate answers blind: the sample, the page, their files and what those say."""
