summary: US rules for advertising credit.

topics:
  credit:
    - (loan|loans|mortgage|mortgages|financing|finance|refinance|credit|borrow|lend|lender|lending|lease)

rules:
  - id: lending.trigger_terms
    message: An offer that states a payment, a down payment or a term must give the APR and the repayment terms.
    hint: State the real APR, the down payment and the terms of repayment.
    source: Regulation Z, 12 CFR 1026.24(d) (checked against its earlier numbering, 226.24(c)).
    about: credit
    not_near: [your (current|existing|remaining|next|last) (balance|payment|loan), is due]
    when:
      - (<money>|<number> <percent>) down
      - <money> (a|per|/|each) (month|mo|week)
      - (monthly|weekly) payments of ...1 <money>
      - <number> (monthly payments|easy payments|months to pay|year (loan|mortgage|term))
    accept: [APR, annual percentage rate]
    examples:
      fail: [Finance it for just $199 a month.]
      pass:
        - Finance it for $199 a month over 48 months at 6.9% APR.
        - Our loans have low monthly payments and no down payment.

  - id: lending.apr
    message: A credit rate must be given as an annual percentage rate.
    hint: Give the rate as an APR.
    source: Regulation Z, 12 CFR 1026.24(c) (checked against its earlier numbering, 226.24(b)).
    not_near: [(savings|APY|deposit|deposits|central bank|federal reserve|the fed|base rate|inflation)]
    when:
      - any: [(rate|rates|interest) ...4 <number> <percent>, <number> <percent> (interest|rate|fixed|financing)]
        near: [(loan|loans|mortgage|mortgages|financing|refinance|credit|borrow)]
    accept: [APR, annual percentage rate]
    examples:
      fail: [Get a loan at 4.5% interest.]
      pass: [Get a loan at a rate of 4.5% APR., Our savings rate is 4%.]

  - id: lending.approval
    message: Cannot promise approval whatever the applicant's credit.
    source: Regulation N, 12 CFR 1014 (checked against a secondary source); paragraph 1014.3(q) (unverified).
    negation: true
    not_near: [<warning>]
    forbid:
      - (guaranteed|guarantee|guarantees|100%) (your|loan|credit|instant)? (approval|acceptance)
      - approval <is> (guaranteed|certain|assured)
      - (everyone|everybody|all applicants) (is|are|gets|get) (approved|accepted)
      - (approved|approve|approval|qualify) ...4 (regardless of|no matter|whatever) ...3 credit
      - (no one|nobody) is (turned down|refused|declined|denied)
    examples:
      fail: ["Guaranteed approval, even with bad credit.", You will be approved regardless of your credit.]
      pass: [All loans are subject to approval., Your application was approved today., Approval is not guaranteed.]

  - id: lending.credit_repair
    message: Cannot promise a higher score or the removal of accurate entries.
    source: 15 USC 1679b(a)(3) (checked against a secondary source).
    negation: true
    not_near: [<warning>]
    unless: [(remove|erase|delete) ...3 (inaccurate|incorrect|errors|error|mistakes|fraudulent)]
    forbid:
      - (we|will|'ll|guaranteed to|guarantee) ...2 (raise|boost|increase|improve|lift) your (credit|FICO) score
      - your (credit|FICO) score will (rise|jump|increase|go up)
      - (we|will|'ll) ...2 (remove|erase|delete|wipe) ...3 (bankruptcy|bankruptcies|late payments|negative (items|marks|entries)|bad credit|collections)
    examples:
      fail: [We will raise your credit score by 100 points., We can erase your bankruptcy.]
      pass: [You can dispute an error with the credit bureau.]

  - id: lending.discourage
    message: Cannot put off an applicant because of a protected trait.
    source: Regulation B, 12 CFR 1002.4(b) (unverified).
    not_near: [(prohibits|prohibited|illegal|unlawful|discriminate|discriminating|discrimination)]
    forbid:
      - any:
          - (shouldn't|should not|don't|do not|no point) (bother|in)? (apply|applying)
          - (won't|will not|unlikely to|don't|do not) ...1 (qualify|be approved|get approved|lend to)
        near:
          - (pregnant|maternity leave|single mother|single mothers|divorced|unmarried|your age|too old|your religion|your race|a woman|women|immigrant|immigrants|on welfare|public assistance)
    examples:
      fail: ["Since you are pregnant, you shouldn't apply."]
      pass: ["With no income, you won't qualify.", The law prohibits creditors from discriminating on the basis of age.]
