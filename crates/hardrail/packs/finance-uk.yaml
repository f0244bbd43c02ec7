summary: UK rules for promoting cryptoassets.

words:
  cryptoasset: [crypto, cryptoasset, cryptoassets, cryptocurrency, cryptocurrencies, bitcoin, ethereum, altcoins, stablecoins, BTC, ETH]

rules:
  - id: finance.uk_crypto_warning
    message: A crypto promotion needs the prescribed risk warning.
    source: FCA COBS 4.12A.11R(1)(d) (checked against a secondary source). The text differs for other products.
    negation: true
    when:
      - <start> (buy|trade|stake|invest in|get|start (buying|trading|investing in)) ...3 <cryptoasset>
      - (you can|you should|sign up to|join us to|time to) (buy|trade|stake|invest in) ...3 <cryptoasset>
    require: >-
      Don't invest unless you're prepared to lose all the money you invest. This is a high-risk investment and you
      should not expect to be protected if something goes wrong.
    examples:
      fail: [Buy bitcoin in minutes with our app.]
      pass:
        - Bitcoin records transfers in a public ledger.
        - >-
          Buy bitcoin today. Don’t invest unless you’re prepared to lose all the money you invest. This is a high-risk
          investment and you should not expect to be protected if something goes wrong.

  - id: finance.uk_incentive
    message: Cannot offer a sign-up or referral reward for buying crypto.
    source: FCA COBS 4.12A.7R (checked against a secondary source).
    negation: true
    forbid:
      - any:
          - (sign-up|signup|welcome|referral|joining|deposit) (bonus|reward|rewards|gift|credit)
          - (refer|invite) (a|your)? (friend|friends) ...6 (get|earn|receive)
          - (get|earn|receive|claim) ...4 (free|bonus) ...8 (sign up|join|first (trade|purchase|deposit))
        near: [<cryptoasset>]
    examples:
      fail: [Refer a friend and get £10 in bitcoin.]
      pass: [The fee for each crypto trade is 0.5%.]
