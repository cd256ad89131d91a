# Run it with `orrery ladder locomo --set data=FILE`, on a file of the LoCoMo data
# set (Maharana and others, 2024; CC BY-NC 4.0), which is not shipped.
version: 1
name: locomo
description: >
  How much of a question's evidence each way of remembering finds, in conversations of
  several hundred turns. No retriever sees an answer, a category or a summary.

ladder:
  design: separate
  tasks: [locomo]
  tuned_on: [conv-26, conv-30, conv-41] # all others are reported apart, as held-out
  rungs:
    # The usual baseline: each turn's speaker and words.
    - name: bm25
      set: {retrieval.method: bm25, retrieval.captions: false}
    - name: bm25-context
      set: {retrieval.method: bm25, retrieval.context: true}
    - name: vector
      set: {retrieval.method: vector}
      against: bm25

    # Helix's: 8 random dimensions, and temperature times mass over squared distance.
    - name: gravity
      set: {retrieval.method: gravity}
      against: vector
    # Three improvements, each on the last.
    - name: gravity-ageless
      set: {retrieval: {method: gravity, recency: 0}}
      against: gravity
    - name: gravity-learned
      set: {retrieval: {method: gravity, recency: 0, projection: learned}}
      against: gravity-ageless
    - name: gravity-64
      set: {retrieval: {method: gravity, recency: 0, projection: learned, dimensions: 64}}
      against: gravity-learned
    # Helix's score, as a prior over the nearest turns in all 384 dimensions.
    - name: gravity-prior
      set: {retrieval: {method: vector, prior: 0.01}}
      against: vector

    # The Nexus's own recall, as the actor and `orrery memory recall` use it.
    - name: full
      set: {retrieval.method: nexus}
      against: bm25-context
    # Slow, so ask for it: --rungs full,reranked
    - name: reranked
      set: {retrieval: {method: nexus, rerank: 20}}
      against: full
      optional: true
