# Run it with `orrery ladder free-recall --set data=FILE`, on a table in psifr's format:
# subject, list, position, trial_type (study or recall) and item. No such data is shipped.
version: 1
name: free-recall
description: >
  How well the actor's manifold predicts each word that a person recalls from a list. Each
  rung is fitted to half of the people and scored on the others.

ladder:
  design: separate
  tasks: [free-recall]
  rungs: # a parameter that a rung names is held at that value, and the others are fitted
    full: {recall.dimensions: 384}
    no-inertia: {recall.dimensions: 384, gravity.inertia: 0}
    no-context: {recall.dimensions: 384, gravity.context: 0, gravity.reinstate: 0}
    no-recency: {recall.dimensions: 384, recall.recency: 0}
    no-meaning: {recall.dimensions: 384, recall.meaning: false}
    # Every recall is chosen with the same sharpness, which leaves the manifold alone to explain them.
    steady-choice: {recall.dimensions: 384, recall.first: 1, recall.tiring: 0}
    learned-64: {recall.dimensions: 64, recall.axes: learned}
    # The space that the actor lives in: Helix's eight random axes.
    eight-axes: {recall.dimensions: 8}
    # The same with each memory at its own meaning, as in the first release.
    helix: {recall.dimensions: 8, gravity.context: 0, gravity.reinstate: 0}
    # A control, which must score no better than chance.
    shuffled: {recall.dimensions: 384, recall.shuffled: true}
