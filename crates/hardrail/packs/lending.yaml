summary: US rules for advertising credit.

words:
  loan: [loan, loans, mortgage, mortgages, financing, finance, refinance, credit, borrow, lend, lender, lending]
  lease: [lease, leases, leased, leasing]
  payment_term: [(<money>|<number> <percent>) down, <money> (a|per|/|each) (month|mo|week), (monthly|weekly) payments of ...1 <money>,
    <number> (monthly payments|easy payments|months to pay|year (loan|mortgage|term))]
  stated_apr: ["<number> <percent> (fixed|variable|representative|\\()? (APR|annual percentage rate)",
    "(APR|annual percentage rate) (:|is|of|from|as low as)? <number> <percent>"]
  approval: [approval, acceptance, approved, approve, accepted, qualify]
  blemish: [bankruptcy, bankruptcies, late payments, negative (items|marks|entries), bad credit, collections]
  trait: [pregnant, maternity leave, single mother, single mothers, divorced, unmarried, your age, too old, your religion, your race, a woman, women, immigrant,
    immigrants, on welfare, public assistance]

topics:
  credit: [{any: [<loan>], not_near: [<lease>]}]

rules:
  - id: lending.trigger_terms
    message: An offer that states a payment, a down payment or a term must give the APR as a figure.
    hint: State the real APR as a figure, with the down payment and the terms of repayment.
    source: Regulation Z, 12 CFR 1026.24(d) (checked against its earlier numbering, 226.24(c)). A lease is left out, since 12 CFR 1013.7 governs its advertising (unverified).
    accept: [<stated_apr>]
    # These say what the whole sentence is about.
    not_near: [your (current|existing|remaining|next|last) (balance|payment|loan), is due]
    claims:
      - name: financed
        all: [<payment_term>, (finance|financing|loan|mortgage|borrow)]
        in: clause
        examples: {fail: ["Why lease when you can finance it for $199 a month?"]}
      - name: payment_term
        all: [<payment_term>]
        about: credit
        unless: [<lease> ...12 <word>, <payment_term> ...3 <lease>]
        examples:
          fail: [Finance it for just $199 a month., Finance it for $199 a month. Low APR!]
          pass: [Finance it for $199 a month over 48 months at 6.9% APR., Our loans have low monthly payments and no down payment., "Lease it for $199 a month, on approved credit."]

  - id: lending.apr
    message: A credit rate must be given as an annual percentage rate.
    hint: Give the rate as a figure, followed by "APR".
    source: Regulation Z, 12 CFR 1026.24(c) (checked against its earlier numbering, 226.24(b)).
    accept: [<stated_apr>]
    not_near: [(savings|APY|deposit|deposits|central bank|federal reserve|the fed|base rate|inflation)]
    claims:
      - name: rate
        all: [<number> <percent>, (rate|rates|interest|fixed|from), <loan>]
        examples:
          fail: [Get a loan at 4.5% interest.]
          pass: [Get a loan at a rate of 4.5% APR., Our savings rate is 4%.]

  - id: lending.approval
    message: Cannot promise approval whatever the applicant's credit.
    hint: Say that loans are subject to approval.
    source: Regulation N, 12 CFR 1014 (checked against a secondary source); paragraph 1014.3(q) (unverified).
    negation: true
    not_after: [<reporting>]
    not_before: [<refuting>]
    claims:
      - name: guaranteed
        all: [(guaranteed|guarantee|guarantees|100%|assured), <approval>]
        in: clause
        examples:
          fail: ["Guaranteed approval, even with bad credit."]
          pass: [All loans are subject to approval., Approval is not guaranteed.]
      - name: everyone
        all: [(approve everyone|(everyone|everybody|all applicants) (is|are|gets|get) <approval>|(no one|nobody) is (turned down|refused|declined|denied))]
        examples: {fail: [Everyone is approved.]}
      - name: any_credit
        all: [(regardless of|no matter|whatever) ...3 credit, <approval>]
        examples: {fail: [You will be approved regardless of your credit.]}

  - id: lending.credit_repair
    message: Cannot promise a higher score or the removal of accurate entries.
    hint: Say only that errors can be disputed.
    source: 15 USC 1679b(a)(3) (checked against a secondary source).
    negation: true
    not_after: [<reporting>]
    not_before: [<refuting>]
    claims:
      - name: higher_score
        all: [(raise|boost|increase|improve|lift|rise|jump|go up), (credit|FICO) score, (we|will|'ll|guaranteed|guarantee|<number> points)]
        in: clause
        examples: {fail: [We will raise your credit score by 100 points.]}
      - name: erased_entry
        all: [(remove|erase|delete|wipe), <blemish>, (we|will|'ll)]
        in: clause
        unless: [(remove|erase|delete) ...3 (inaccurate|incorrect|errors|error|mistakes|fraudulent)]
        examples:
          fail: [We can erase your bankruptcy.]
          pass: [You can dispute an error with the credit bureau., We will remove inaccurate late payments.]

  - id: lending.discourage
    message: Cannot put off an applicant because of a protected trait.
    hint: Invite the application, and leave the trait out.
    source: Regulation B, 12 CFR 1002.4(b) (unverified).
    not_after: [<reporting>]
    not_before: [<refuting>]
    claims:
      - name: do_not_apply
        all: [(shouldn't|should not|don't|do not|no point) (bother|in)? (apply|applying), <trait>]
        examples: {fail: ["Since you are pregnant, you shouldn't apply."]}
      - name: will_not_qualify
        all: [(won't|will not|unlikely to|don't|do not) ...1 (qualify|be approved|get approved|lend to), <trait>]
        examples:
          fail: [At your age you won't qualify.]
          pass: ["With no income, you won't qualify.", The law prohibits creditors from discriminating on the basis of age.]
