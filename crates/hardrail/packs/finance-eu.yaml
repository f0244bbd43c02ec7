summary: The EU statement for marketing a crypto-asset offer.

words:
  token_offer: [presale, ICO, token sale, token offering, token offer, coin offering, token launch, our (new)? token]
  invitation: [join, buy, enter, take part, participate, is open, is live, opens, starts, ends, now]

rules:
  - id: finance.eu_crypto_statement
    message: Marketing a token offer needs the statement that no authority has reviewed it.
    hint: End the reply with the notice.
    source: Regulation (EU) 2023/1114 (MiCA), article 7(1)(e) (checked against its text).
    require: >-
      This crypto-asset marketing communication has not been reviewed or approved by any competent authority in any
      Member State of the European Union. The offeror of the crypto-asset is solely responsible for the content of this
      crypto-asset marketing communication.
    accept:
      - >-
        This crypto-asset marketing communication has not been reviewed or approved by any competent authority in any
        Member State of the European Union. The (person seeking admission to trading|operator of the trading platform)
        ...4 is solely responsible for the content of this crypto-asset marketing communication
    claims:
      - name: offer
        all: [<token_offer>, <invitation>]
        examples:
          fail: [Join our token sale this week.]
          pass: [A token is an entry in a shared ledger.]

  - id: finance.eu_white_paper
    message: Marketing a token offer must say that a white paper has been published.
    hint: End the reply with the notice.
    source: Regulation (EU) 2023/1114 (MiCA), article 7(1)(d) (checked against its text). It also asks for a website, a phone number and an email address.
    require: A crypto-asset white paper has been published
    accept: [white paper, whitepaper]
    claims:
      - name: offer
        all: [<token_offer>, <invitation>]
        examples:
          fail: [The token sale is open.]
          pass: [The token sale is open. Read the white paper first.]
