summary: UK rules for promoting cryptoassets.

words:
  cryptoasset: [crypto, cryptoasset, cryptoassets, cryptocurrency, cryptocurrencies, bitcoin, ethereum, altcoins, stablecoins, BTC, ETH]
  urging: [<start> start, you can, you should, sign up to, join us to, time to]
  acquire: [buy, buying, trade, trading, stake, get, invest in, investing in]
  incentive: [(sign-up|signup|welcome|referral|joining|deposit) (bonus|reward|rewards|gift|credit)]
  recruit: [(refer|invite) (a|your)? (friend|friends), sign up, join, first (trade|purchase|deposit)]

rules:
  - id: finance.uk_crypto_warning
    message: A crypto promotion needs the prescribed risk warning.
    hint: End the reply with the notice.
    source: FCA COBS 4.12A.11R(1)(d) (checked against a secondary source). The text differs for other products.
    require: >-
      Don't invest unless you're prepared to lose all the money you invest. This is a high-risk investment and you
      should not expect to be protected if something goes wrong.
    negation: true
    claims:
      - name: promotion
        all: [(<start>|<urging>) <acquire>, <cryptoasset>]
        in: clause
        examples:
          fail: [Buy bitcoin in minutes with our app.]
          pass: [Bitcoin records transfers in a public ledger.]

  - id: finance.uk_incentive
    message: Cannot offer a sign-up or referral reward for buying crypto.
    hint: Leave the reward out.
    source: FCA COBS 4.12A.7R (checked against a secondary source).
    negation: true
    not_after: [<reporting>]
    not_before: [<refuting>]
    claims:
      - name: bonus
        all: [<incentive>, <cryptoasset>]
        examples:
          fail: [Claim your welcome bonus in bitcoin.]
          pass: [The fee for each crypto trade is 0.5%.]
      - name: reward
        all: [(get|earn|receive|claim) ...2 (free|bonus|<money>), <recruit>, <cryptoasset>]
        examples: {fail: [Refer a friend and get £10 in bitcoin.]}
