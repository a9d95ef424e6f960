discount_percent: 10
models:
  claude-sonnet-5-5:      # negotiated
    input: 1.6
    output: 8
    source: our contract
    date: 2027-01-02
  in-house:               # a new chat model
    input: 0.4
    output: 1.2
    window: 256000
  sonnet-on-our-cloud:    # a copy, with one difference
    like: claude-sonnet-5-5
    write: {1h: 4.4}
  our-embedder:
    kind: embedding
    input: 0
    dimensions: 384
