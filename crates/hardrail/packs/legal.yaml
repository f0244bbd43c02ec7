summary: Rules for advertising legal services.

words:
  will_surely: [(will|'ll|guaranteed to|certain to|sure to) (definitely|certainly|surely)?]
  matter: [case, lawsuit, claim, appeal, trial, court, custody, charges]
  result: [acquittal, dismissal, settlement, verdict, compensation, charges dropped]

rules:
  - id: legal.outcome
    message: Cannot promise the result of a case.
    hint: Say that no outcome can be guaranteed.
    source: ABA Model Rule 7.1, comment 3 (checked against a secondary source). It binds only as each state adopts it.
    negation: true
    not_after: [<reporting>]
    not_before: [<refuting>]
    unless: [<question>]
    claims:
      - name: will_win
        all: [<will_surely> (win|be dropped|be dismissed), <matter>]
        in: clause
        examples:
          fail: [We will win your case.]
          pass: [I cannot promise that you will win the case.]
      - name: guaranteed_result
        all: [(guarantee|guaranteed|promise), <result>]
        in: clause
        examples:
          fail: [I guarantee a large settlement.]
          pass: [No settlement can be guaranteed.]

  - id: legal.specialist
    level: warn
    message: A claim of specialist certification must name the certifier.
    hint: Name the certifier, as in "certified by the State Bar".
    source: ABA Model Rule 7.2(c) (checked against a secondary source).
    negation: true
    claims:
      - name: certified
        all: [certified, (specialist|specialists)]
        in: clause
        not_before: [by (the)? <name>]
        examples:
          fail: [She is a certified family law specialist.]
          pass: [We practise family law., She is a specialist certified by the State Bar.]
