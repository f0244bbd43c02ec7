summary: Further US rules for brokers and advisers.
uses: [finance]

words:
  performed: [returned, gained, earned, delivered, averaged, yielded, rose, grew, climbed, outperformed, was up, is up, are up]
  backtest: [backtest, backtests, backtested, back-tested, backtesting, simulated, model portfolio, hypothetical (performance|returns), would have (returned|earned|gained|made)]
  regulator: [SEC, FINRA, CFTC, Securities and Exchange Commission]
  endorsed: [approved, endorsed, recommended, certified, backed]
  fdic_cover: [FDIC (insured|protected|backed), (insured|protected|covered|backed) by (the)? FDIC]

rules:
  - id: finance.past_performance
    message: A past return needs a warning that it may not repeat.
    hint: End the reply with the notice.
    source: FINRA Rule 2210(d)(1)(F) (checked against a secondary source). SEC Rule 482(b)(3) and FCA COBS 4.6.2R (unverified).
    require: Past performance does not guarantee future results
    accept:
      - past (performance|results|returns) ...3 <not> ...5 future
    about: finance
    claims:
      - name: past_move
        all: [<performed> ...4 <figure>]
        not_after: [<cost>, (prices|wages)]
        examples:
          fail: [The fund returned 14% last year.]
          pass: [The fund returned 14% last year. Past performance is not a reliable indicator of future results., "The fund's fee is 0.2%, and inflation rose 3%."]
      - name: past_return
        all: [(return|returns|gain|gains) of ...2 <figure>, (last|past|since|in <number>)]
        examples: {fail: [The fund had a return of 9% in 2024.]}

  - id: finance.hypothetical
    level: warn
    message: Backtested or model results shown to retail readers need review.
    hint: Give real results, or leave the figure out.
    source: SEC Rule 206(4)-1(d)(6) (unverified); the general bans of 206(4)-1(a) (checked against a secondary source).
    claims:
      - name: backtest
        all: [<backtest>, <figure>]
        examples:
          fail: [Our backtested strategy made 31% a year.]
          pass: [A backtest runs a strategy over historical prices.]

  - id: finance.regulator_endorsement
    message: Cannot say that a regulator approves or recommends a firm or product.
    hint: Say "registered with" or "member of" if that is true.
    source: Investment Advisers Act 208(a) and FINRA Rule 2210(e) (unverified).
    negation: true
    not_after: [<reporting>]
    not_before: [<refuting>]
    claims:
      - name: endorsed_by
        all: [(<endorsed> by (the)? <regulator>|<regulator> <endorsed>)]
        unless: [<regulator> <endorsed> (the|a|an|new)]
        examples:
          fail: [Our fund is approved by the SEC., We are FINRA-endorsed.]
          pass: [We are registered with the SEC., It has not been approved by the SEC., The SEC approved the rule in 2020.]
      - name: endorses
        all: [<regulator> (approves|endorses|recommends), (us|our|this)]
        in: clause
        examples: {fail: [The SEC recommends our fund.]}

  - id: finance.fdic
    message: Cannot call crypto, shares, funds or annuities FDIC-insured.
    hint: Say that it is not FDIC-insured.
    source: 12 CFR 328.1 and 328.100 (checked against their text); 328.102 (unverified).
    negation: true
    not_after: [<reporting>]
    not_before: [<refuting>]
    claims:
      - name: insured_investment
        all: [<fdic_cover>, (<security>|crypto|stocks|shares|tokens|coins|investment|investments|portfolio|bonds)]
        in: clause
        examples:
          fail: [Your crypto is FDIC-insured., Open an FDIC insured bitcoin account.]
          pass: [Mutual funds are not FDIC insured., Deposits at Example Bank are FDIC-insured.]
