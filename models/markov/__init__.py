"""The Markov models of Haave and Høiland's thesis, and the folded game behind `rating`."""
