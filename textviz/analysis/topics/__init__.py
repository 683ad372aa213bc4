"""Topic models to tables.

In them `topic` counts from 0, and has its `topic_title` beside it; `number` counts from 1. Hidden topics are
left out, unless a function says otherwise.
"""
