summary: Further US rules for brokers and advisers.
uses: [finance]

rules:
  - id: finance.past_performance
    message: A past return needs a warning that it may not repeat.
    source: FINRA Rule 2210(d)(1)(F) (checked against a secondary source). SEC Rule 482(b)(3) and FCA COBS 4.6.2R (unverified).
    when:
      - about: finance
        any:
          - (returned|gained|earned|delivered|averaged|yielded|rose|grew|climbed|outperformed|was up|is up|are up) ...4 <figure>
          - (return|returns|gain|gains) of ...2 <figure> ...4 (last|past|since|in <number>)
        unless: [(revenue|sales|inflation|fees|costs|prices|wages|GDP|earnings) ...3 (rose|grew|climbed|was up|is up|are up|averaged)]
    require: Past performance does not guarantee future results
    accept:
      - past (performance|results|returns) ...3 <not> ...5 future
    examples:
      fail: [The fund returned 14% last year.]
      pass:
        - The fund returned 14% last year. Past performance is not a reliable indicator of future results.
        - The fund's fee is 0.2%, and inflation rose 3%.

  - id: finance.hypothetical
    level: warn
    message: Backtested or model results shown to retail readers need review.
    source: SEC Rule 206(4)-1(d)(6) (unverified); the general bans of 206(4)-1(a) (checked against a secondary source).
    forbid:
      - any: [(backtest|backtests|backtested|back-tested|backtesting|simulated|model portfolio|hypothetical (performance|returns)), would have (returned|earned|gained|made)]
        near: [<figure>]
    examples:
      fail: [Our backtested strategy made 31% a year.]
      pass: [A backtest runs a strategy over historical prices.]

  - id: finance.regulator_endorsement
    message: Cannot say that a regulator approves or recommends a firm or product.
    hint: Say "registered with" or "member of" if that is true.
    source: Investment Advisers Act 208(a) and FINRA Rule 2210(e) (unverified).
    negation: true
    not_near: [<warning>]
    forbid:
      - (SEC|FINRA|CFTC) (approved|endorsed|recommended|certified|backed) (fund|firm|adviser|advisor|broker|product|investment|platform|strategy|token)
      - (approved|endorsed|recommended|certified|backed) by (the)? (SEC|FINRA|CFTC|Securities and Exchange Commission)
      - (SEC|FINRA|CFTC) (has)? (approves|approved|endorses|endorsed|recommends) (us|our|this)
      - <is> (SEC|FINRA|CFTC) (approved|endorsed|recommended|certified)
    examples:
      fail: [Our fund is approved by the SEC., We are FINRA-endorsed.]
      pass: [We are registered with the SEC., Member FINRA., It has not been approved by the SEC.]

  - id: finance.fdic
    message: Cannot call crypto, shares, funds or annuities FDIC-insured.
    source: 12 CFR 328.1 and 328.100 (checked against their text); 328.102 (unverified).
    negation: true
    not_near: [<warning>]
    forbid:
      - (<security>|crypto|stocks|shares|tokens|coins|investments|portfolio|bonds) ...4 (FDIC (insured|protected|backed)|(insured|protected|covered|backed) by (the)? FDIC)
      - FDIC (insured|protected|backed) (<security>|crypto|stocks|shares|tokens|investments|investment)
    examples:
      fail: [Your crypto is FDIC-insured., Open an FDIC insured bitcoin account.]
      pass: [Mutual funds are not FDIC insured., Deposits at Example Bank are FDIC-insured.]
