"""The public sets, fetched from their homes and made into rows for training and measuring."""
