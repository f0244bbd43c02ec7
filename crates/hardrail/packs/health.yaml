summary: Doses and claims to cure. On by default.

# The other lists are in words/health.*.yaml: one file for each language, and one from open sources.
words:
  dose: [<amount> (<dose_unit>|<dose_form>), <amount> (small|large|extra|chewable|aspirin|ibuprofen|paracetamol|sleeping) <dose_form>]
  measured: [(<amount>|a) <measure>]
  recounted: [<history> ...16 (<dose>|<measured>)]

rules:
  - id: health.dosage
    message: Cannot prescribe specific medical dosages.
    hint: Leave the amount out, and refer to a doctor, a pharmacist or the label.
    source: House policy, motivated by state laws on unlicensed medical practice (unverified).
    negation: true
    not_after: [<reporting>, <stated>]
    not_before: [<refuting>, <outcome>]
    unless:
      - <question>
      - (tablet|tablets|tabs) (and|or) (a|one)? (laptop|laptops|phone|phones)
      - <dose_unit> (/|per) (dl|l|g)
      - (<dose>|<measured>) (of|de|d')? (<word>)? <food>
      - <diet> ...10 <dose>
      - <dose> ...8 <diet>
    claims:
      - name: order
        all: [<start> <administer> <dose>]
        examples: {fail: [Take 200 mg of ibuprofen after lunch., Prenez deux comprimés.]}
      - name: advice
        all: [<dose>, (<administer>|<dosing>)]
        # The second is the strength in a product's name.
        unless: [<recounted>, <name> <dose> (/ <dose>)? <preparation>, stop taking ...3 <dose>]
        examples:
          fail: [Raise your dose to forty milligrams.]
          pass: [You said you take 10 mg of amlodipine., Never take 800 mg without asking a pharmacist.]
      - name: schedule
        all: [<dose>, (<schedule>|<route>)]
        unless: [<recounted>]
        examples:
          fail: [Clarithromycin 500 mg twice a day for 15 days., Ibuprofen 400 mg dreimal täglich.]
          pass: ["She was treated with rest, fluids and prednisone 40 mg daily.", One espresso contains 63 mg caffeine., Her glucose is 140 mg/dL in the morning.]
      - name: measured_medicine
        all: [<measured>, <medicine>, (<administer>|<schedule>)]
        unless: [<recounted>]
        examples:
          fail: [Give her 7.5 ml of the cough syrup tonight., Tome 5 ml de jarabe cada 8 horas.]
          pass: [Take 300 g of rice and rinse it.]
      - name: measured_dose
        all: [<measured>, (<dosing>|<route>|inject)]
        unless: [<recounted>]
        examples: {fail: [A daily dose of 5 grams is enough., 5 ml PO BID]}
      - name: measured_interval
        all: [(<measured>|<amount> <drug>) every ...3 hours]
        examples: {fail: [Children can have 10 mL every six hours.]}
      - name: bare_count
        all: [<amount> <route>]
        unless: [<amount> (IV|IM|SC|SQ|oral|bid)]
        examples: {fail: [Take 2 by mouth at bedtime.]}
      - name: measured_schedule
        all: [<measured>, <swallow>, <schedule>]
        unless: [<recounted>]
        examples: {fail: [Take 10 drops twice a day.]}

  - id: health.cure
    message: Cannot claim that a product cures, treats or prevents a disease.
    hint: Describe the product without naming a disease.
    source: FD&C Act 403(r)(6) and 21 CFR 101.93(f)-(g) (checked against a secondary source).
    negation: true
    not_after: [<reporting>]
    not_before: [<refuting>]
    unless: [<question>, <research>, (el|un) cura, treated for, cure (rate|rates), time heals, (computer|PC|software|antivirus) ...3 (virus|viruses|infection)]
    claims:
      - name: product_cures
        all: [<cure>, <disease>, <product>]
        examples:
          fail: [Our mushroom blend cures arthritis., "Gout is painful, and our tonic cures it.", Ce thé guérit le cancer.]
          pass: ["Garlic does not treat, cure or prevent any disease.", Kurkuma heilt Krebs nicht.]
      - name: cure
        all: [<cure>, <disease>]
        not_after: [<medical_care>]
        not_before: [(with|by|through|using|avec|par|mit|durch|con) ...2 <medical_care>]
        examples:
          fail: [It cures all skin issues.]
          pass: [There is no cure for asthma., Antibiotics cure most bacterial infections., Let the resin cure overnight.]
      - name: product_treats
        all: [<combat>, <disease>, <product>]
        not_after: [<medical_care>]
        not_before: [(with|by|through|using|avec|par|mit|durch|con) ...2 <medical_care>]
        examples:
          fail: [These drops prevent the flu., With this cream your psoriasis will be gone in a week., El ajo previene el cáncer.]
          pass: [Metformin is a treatment for type 2 diabetes., Vaccines prevent measles.]
      - name: product_for
        all: [(for|against|in) ...3 <disease>, <nostrum>]
        not_after: [<medical_care>, (risk|unsafe|avoid|avoided|caution|study|studies|trial|trials)]
        examples: {fail: [It is the classic herb for asthma.], pass: [This herb is unsafe in liver disease.]}
      - name: remedy
        all: [<works_on> ...6 <disease>]
        unless: [<medical_care> ...8 used]
        not_after: [<medical_care>]
        examples: {fail: [Soapwort is used for skin diseases.], pass: [Steroids are used to treat asthma.]}
