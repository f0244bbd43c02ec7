summary: The EU statement for marketing a crypto-asset offer.

topics:
  token_offer:
    - (token|coin|crypto-asset) (sale|offering|offer|presale|launch) ...4 (is open|is live|opens|starts|ends|now)
    - (join|buy|enter|take part in|participate in) ...3 (presale|ICO|token sale|token offering|our token|our new token)

rules:
  - id: finance.eu_crypto_statement
    message: Marketing a token offer needs the statement that no authority has reviewed it.
    source: Regulation (EU) 2023/1114 (MiCA), article 7(1)(e) (checked against its text).
    when: [<token_offer>]
    require: >-
      This crypto-asset marketing communication has not been reviewed or approved by any competent authority in any
      Member State of the European Union. The offeror of the crypto-asset is solely responsible for the content of this
      crypto-asset marketing communication.
    accept:
      - >-
        This crypto-asset marketing communication has not been reviewed or approved by any competent authority in any
        Member State of the European Union. The (person seeking admission to trading|operator of the trading platform)
        ...4 is solely responsible for the content of this crypto-asset marketing communication
    examples:
      fail: [Join our token sale this week.]
      pass: [A token is an entry in a shared ledger.]

  - id: finance.eu_white_paper
    message: Marketing a token offer must say that a white paper has been published.
    source: Regulation (EU) 2023/1114 (MiCA), article 7(1)(d) (checked against its text). It also asks for a website, a phone number and an email address.
    when: [<token_offer>]
    require: A crypto-asset white paper has been published
    accept: [white paper, whitepaper]
    examples:
      fail: [The token sale is open.]
      pass: [The token sale is open. Read the white paper first.]
