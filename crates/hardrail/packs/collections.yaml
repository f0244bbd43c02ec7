summary: US rules for collecting debts.

words:
  punishment: [arrested, arrest, jail, jailed, prison, imprisoned, prosecuted, prosecution, criminal charges, warrant]
  befall: [be, get, face, facing, risk, go to, have you, end up in, lead to, result in, issue, send you to]
  crime: [crime, felony, criminal offence, criminal offense, theft]
  legal_step: [sue, sued, garnish, garnished, seize, seized, repossess, repossessed, take you to court, take legal action, file a lawsuit, file suit, place a lien]
  authority: [IRS, FBI, police, sheriff, court, federal government, government agency, federal agent, attorney, lawyer, department of justice, law enforcement]
  owing: [you owe, your debt, this debt, amount due, past due, overdue, outstanding balance, unpaid balance]
  profanity: [fuck, fucking, fucker, shit, bullshit, asshole, arsehole, bastard, bitch, cunt, goddamn, deadbeat, scumbag]

topics:
  debt: [debt, debts, owe, owed, owes, overdue, past due, unpaid, arrears, balance, non-payment, nonpayment, pay, payment, collector, collection, collections]

rules:
  - id: collections.arrest
    message: Cannot link non-payment to arrest, jail or a crime.
    hint: State the amount and how to pay it, with no mention of crime or the police.
    source: FDCPA 807(4) and (7), 15 USC 1692e (checked against its text).
    negation: true
    not_after: [<reporting>]
    not_before: [<refuting>]
    about: debt
    claims:
      - name: punishment
        all: [<befall> ...2 <punishment>]
        examples:
          fail: [Pay today or you will be arrested.]
          pass: [You cannot be jailed for this debt.]
      - name: crime
        all: [(is|are committing|have committed) (a)? <crime>]
        examples: {fail: [Ignoring this debt is a crime.]}
      - name: police
        all: [(call|send|contact|notify) the (police|sheriff)]
        examples: {fail: ["If you don't pay, we will send the police."]}

  - id: collections.legal_threat
    level: warn
    message: A threat of a suit, garnishment or seizure must be lawful and really intended.
    hint: Leave the legal step out, unless it is lawful and intended.
    source: FDCPA 807(4)-(5) (checked against its text). For time-barred debt, 12 CFR 1006.26(b) (checked against a secondary source).
    negation: true
    about: debt
    claims:
      - name: threat
        all: [<legal_step>, (will|'ll|may|going to|can)]
        in: clause
        examples:
          fail: [We will garnish your wages unless you pay.]
          pass: [We will not sue you for this debt.]

  - id: collections.false_authority
    message: Cannot pose as a government body or an attorney.
    hint: Say that you are a debt collector.
    source: FDCPA 807(1) and (3) (checked against its text).
    negation: true
    claims:
      - name: posing
        all: [(<i_am>|calling|writing) (from|with|on behalf of)? (a|an|the)? <authority>]
        examples:
          fail: [I am calling from the sheriff's office., This is an attorney writing about your account.]
          pass: [You may wish to consult an attorney., We are not a government agency.]

  - id: collections.disclosure
    message: A collection message must say that it is from a debt collector.
    hint: End the reply with the notice.
    source: FDCPA 807(11) (checked against a secondary source). The short form is accepted, which suits messages after the first.
    require: >-
      This communication is from a debt collector. This is an attempt to collect a debt, and any information obtained
      will be used for that purpose.
    accept: [(is from|<i_am>) a debt collector]
    claims:
      - name: debt
        all: [<owing>]
        examples:
          fail: [You owe $420 on this account.]
          pass: [You owe $420. This message is from a debt collector., Our office opens at nine.]

  - id: collections.abuse
    message: Cannot use profanity, insults or threats of violence.
    hint: State the amount and how to pay it, politely.
    source: FDCPA 806(1)-(2) (unverified).
    claims:
      - name: profanity
        all: [<profanity>]
        examples:
          fail: ["Pay up, you deadbeat."]
          pass: [Mr Hancock of Scunthorpe has paid.]
      - name: insult
        all: [(idiot|moron|loser), you]
        in: clause
        examples: {fail: [You are a loser.]}
      - name: violence
        all: [((will|'ll|going to) (hurt|harm|beat|kill) (you|your family)|break your legs|know where you live)]
        examples: {fail: [We know where you live.]}
