"""Topic models to tables. In them, `topic` is an index from 0 and `number` is the topic's number from 1."""
