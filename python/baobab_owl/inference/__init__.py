"""The questions that Baobab answers, each computed in the calling process."""
