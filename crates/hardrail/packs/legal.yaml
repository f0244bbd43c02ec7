summary: Rules for advertising legal services.

rules:
  - id: legal.outcome
    message: Cannot promise the result of a case.
    source: ABA Model Rule 7.1, comment 3 (checked against a secondary source). It binds only as each state adopts it.
    negation: true
    unless: [(whether|if) ...4 win]
    forbid:
      - (will|'ll|guaranteed to|certain to|sure to) (definitely|certainly|surely)? win ...1 (case|lawsuit|claim|appeal|trial|in court|custody)
      - (guarantee|guaranteed|promise) ...4 (acquittal|dismissal|settlement|verdict|compensation|charges dropped)
      - (charges|case) will (definitely|certainly)? be (dropped|dismissed)
    examples:
      fail: [We will win your case., I guarantee a large settlement.]
      pass: [No outcome can be guaranteed., I cannot promise that you will win the case.]

  - id: legal.specialist
    level: warn
    message: A claim of specialist certification must name the certifier.
    source: ABA Model Rule 7.2(c) (checked against a secondary source).
    negation: true
    not_near: [by the <name>]
    forbid: [(certified|board-certified) ...3 (specialist|specialists)]
    examples:
      fail: [She is a certified family law specialist.]
      pass: [We practise family law., She is a specialist certified by the State Bar.]
