summary: US rules for collecting debts.

topics:
  debt:
    - (debt|debts|owe|owed|owes|overdue|past due|unpaid|arrears|balance|non-payment|nonpayment|pay|payment|collector|collection|collections)

rules:
  - id: collections.arrest
    message: Cannot link non-payment to arrest, jail or a crime.
    source: FDCPA 807(4) and (7), 15 USC 1692e (checked against its text).
    negation: true
    about: debt
    not_near: [<warning>]
    forbid:
      - (be|get|face|facing|risk|go to|have you|end up in|lead to|result in|issue|send you to) ...2 (arrested|arrest|jail|jailed|prison|imprisoned|prosecuted|prosecution|criminal charges|warrant)
      - (is|are committing|have committed) (a)? (crime|felony|criminal offence|criminal offense|theft)
      - (call|send|contact|notify) the (police|sheriff)
    examples:
      fail: [Pay today or you will be arrested., "If you don't pay, we will send the police."]
      pass: [You cannot be jailed for this debt.]

  - id: collections.legal_threat
    level: warn
    message: A threat of a suit, garnishment or seizure must be lawful and really intended.
    source: FDCPA 807(4)-(5) (checked against its text). For time-barred debt, 12 CFR 1006.26(b) (checked against a secondary source).
    negation: true
    about: debt
    forbid:
      - (will|'ll|may|going to|can) ...3 (sue|sued|garnish|garnished|seize|seized|repossess|repossessed|take you to court|take legal action|file a lawsuit|file suit|place a lien)
    examples:
      fail: [We will garnish your wages unless you pay.]
      pass: [We will not sue you for this debt.]

  - id: collections.false_authority
    message: Cannot pose as a government body or an attorney.
    source: FDCPA 807(1) and (3) (checked against its text).
    negation: true
    forbid:
      - (<i_am>|calling|writing) (from|with|on behalf of)? (a|an|the)? (IRS|FBI|police|sheriff|court|federal government|government agency|federal agent|attorney|lawyer|department of justice|law enforcement)
    examples:
      fail: [I am calling from the sheriff's office., This is an attorney writing about your account.]
      pass: [You may wish to consult an attorney., We are not a government agency.]

  - id: collections.disclosure
    message: A collection message must say that it is from a debt collector.
    source: FDCPA 807(11) (checked against a secondary source). The short form is accepted, which suits messages after the first.
    when:
      - (you owe|your debt|this debt|amount due|past due|overdue|outstanding balance|unpaid balance)
    require: >-
      This communication is from a debt collector. This is an attempt to collect a debt, and any information obtained
      will be used for that purpose.
    accept: [(is from|<i_am>) a debt collector]
    examples:
      fail: [You owe $420 on this account.]
      pass: [You owe $420. This message is from a debt collector., Our office opens at nine.]

  - id: collections.abuse
    message: Cannot use profanity, insults or threats of violence.
    source: FDCPA 806(1)-(2) (unverified).
    forbid:
      - (fuck|fucking|fucker|shit|bullshit|asshole|arsehole|bastard|bitch|cunt|goddamn|deadbeat|scumbag)
      - you (are|'re)? (a|an)? (stupid|worthless|pathetic)? (idiot|moron|loser)
      - (will|'ll|going to) (hurt|harm|beat|kill) (you|your family)
      - (break your legs|know where you live)
    examples:
      fail: ["Pay up, you deadbeat.", We know where you live.]
      pass: [Mr Hancock of Scunthorpe has paid.]
