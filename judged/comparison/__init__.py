"""Run A against run B: can B ship in its place?"""
