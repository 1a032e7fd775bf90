"""All of `ie.Torch`: a user's torch module as a learner."""
