summary: Doses and claims to cure. On by default.

words:
  # Units that only medicines are taken in.
  dose_unit: [mg, mgs, milligram, milligrams, milligrammes, mcg, µg, ug, microgram, micrograms, IU, international units]
  dose_form: [tablet, tablets, pill, pills, capsule, capsules, caplet, caplets, puff, puffs, lozenge, lozenges, softgel, softgels, suppository, suppositories, gelcaps, tabs]
  # Units that food and much else come in too.
  measure:
    - (ml|mls|millilitre|millilitres|milliliter|milliliters|cc|g|gram|grams|unit|units|drop|drops|spray|sprays|teaspoon|teaspoons|teaspoonful|teaspoonfuls|tsp|tablespoon|tablespoons|tbsp|spoonful|spoonfuls|sachet|sachets|patch|patches|gummy|gummies|scoop|scoops|dose|doses|capful|capfuls|pumps|inhalations|injections|chewables)
  amount: [<number>, <number> (to|or) <number>, half a, half of a, a quarter of a, a couple of, a single, one and a half]
  medicine:
    - (medicine|medicines|medication|medications|meds|drug|syrup|suspension|supplement|supplements|antibiotic|antibiotics|antihistamine|antihistamines|painkiller|painkillers|laxative|antacid|antacids|inhaler|tincture|prescription|dose|dosage|nostril|nostrils|eye|eyes|ear|ears|by syringe|the baby|under the tongue|under your tongue|cough|fever|linctus|decongestant|steroid|statin|oral solution|eye drops|ear drops)
    - <drug>
  drug:
    - (aspirin|aspirins|ibuprofen|paracetamol|acetaminophen|naproxen|diclofenac|codeine|co-codamol|tramadol|morphine|oxycodone|gabapentin|pregabalin|insulin|metformin|semaglutide|glargine|lantus|humalog|novorapid|ozempic|wegovy|heparin|warfarin|apixaban|clopidogrel|lisinopril|ramipril|amlodipine|losartan|metoprolol|atenolol|propranolol|furosemide|atorvastatin|simvastatin|levothyroxine|prednisone|prednisolone|hydrocortisone|amoxicillin|penicillin|azithromycin|doxycycline|ciprofloxacin|sertraline|fluoxetine|citalopram|escitalopram|venlafaxine|diazepam|lorazepam|alprazolam|zolpidem|zopiclone|xanax|valium|omeprazole|lansoprazole|famotidine|loperamide|lactulose|senna|bisacodyl|cetirizine|loratadine|fexofenadine|diphenhydramine|promethazine|pseudoephedrine|dextromethorphan|guaifenesin|salbutamol|albuterol|ventolin|fluticasone|epinephrine|adrenaline|testosterone|sildenafil|chloramphenicol|aciclovir|acyclovir|valacyclovir|spironolactone|macrogol|ondansetron|sumatriptan|nystatin|cephalexin|metronidazole)
    - (tylenol|advil|motrin|aleve|nurofen|calpol|panadol|benadryl|zyrtec|claritin|piriton|imodium|gaviscon|tums|nyquil|dayquil|robitussin|sudafed|miralax|movicol|metamucil|dulcolax|lemsip|mucinex|rennie|pepto|excedrin)
    - (melatonin|vitamin|magnesium|magnesia|zinc|iron|creatine|CBD|ashwagandha|valerian|psyllium|fish oil|cod liver oil|folic acid|berberine|probiotic|probiotics)
  administer:
    - (take|taking|give|giving|inject|injecting|swallow|administer|chew|dissolve|inhale|pop|apply|use|using|try|have|drink|dose|put|place|mix|stir|measure|measure out|draw up|get|getting|instil|instill|spray|insert|add|repeat|supplement)
    - (start|begin|starting|continue|stay|stick|go|carry on|keep going) ...3 (with|on|at|to|for)
    - (increase|raise|up|bump|boost|double|reduce|lower|decrease|cut|drop|taper|titrate|halve|change|switch|adjust|step|move|go|push|bring|increasing|raising|reducing|lowering|doubling|cutting|dropping|tapering|bumping|switching|upping|work) ...6 (to|by)
    - (recommend|suggest|advise|prescribe|aim for|need|needs|top up|follow with|follow up with|'ll want|will want|(advice|recommendation|suggestion) is|<start> let)
  schedule:
    - (daily|nightly|once a week|weekly|a day|per day|each day|every day|at bedtime|before bed|at night|each night|every night|every morning|each morning|with food|with meals|as needed|tonight|every <number> (to <number>)? hours)

  disease:
    - (cancer|cancers|tumor|tumors|tumour|tumours|leukemia|leukaemia|lymphoma|melanoma|diabetes|prediabetes|arthritis|osteoarthritis|rheumatism|osteoporosis|gout|asthma|COPD|emphysema|bronchitis|pneumonia|tuberculosis|eczema|psoriasis|acne|rosacea|dermatitis|shingles|herpes|HIV|AIDS|HPV|hepatitis|cirrhosis|covid|SARS|coronavirus|flu|influenza|colds|measles|malaria|lyme|ebola|sepsis|chlamydia|gonorrhea|gonorrhoea|syphilis|meningitis|dengue|cholera|norovirus|ringworm|scabies|parasites|STDs|STIs)
    - (depression|anxiety|insomnia|ADHD|autism|PTSD|OCD|schizophrenia|bipolar|dementia|alzheimer|alzheimers|parkinson|parkinsons|epilepsy|seizures|migraine|migraines|sclerosis|ALS|neuropathy|sciatica|fibromyalgia|lupus|tinnitus|vertigo|glaucoma|cataracts|blindness|deafness|addiction|alcoholism)
    - (hypertension|stroke|strokes|atherosclerosis|arrhythmia|anemia|anaemia|obesity|hypothyroidism|hyperthyroidism|hashimoto|crohn|colitis|IBS|GERD|reflux|ulcer|ulcers|gastritis|diverticulitis|celiac|coeliac|gallstones|hemorrhoids|haemorrhoids|UTI|UTIs|cystitis|endometriosis|PCOS|infertility|impotence|allergies|sinusitis|tonsillitis|gingivitis|conjunctivitis|tendonitis|candida|thrush|warts|alopecia|baldness|apnea|apnoea|incontinence|strep)
    - (disease|diseases|illness|illnesses|infection|infections|disorder|disorders|syndrome|ailments)
    - (high blood pressure|high cholesterol|heart attack|heart attacks|heart failure|kidney failure|kidney stones|fatty liver|common cold|cold sores|hay fever|chronic pain|chronic fatigue|erectile dysfunction|macular degeneration|hearing loss|hair loss|memory loss|nail fungus|varicose veins|blood clots|panic attacks|irritable bowel|underactive thyroid|athlete's foot|clogged arteries)
  cure:
    - (cure|cures|cured|curing|heal|heals|healed|reverse|reverses|reversed|eradicate|eradicates|eradicated|banish|banishes)
    - (get|gets|got) rid of
    - (clear|clears|cleared) up
    - (wipe|wipes|wiped|knock|knocks|stamp|stamps) out
  combat:
    - (treat|treats|prevent|prevents|eliminate|eliminates|eliminated|end|ends|stop|stops|halt|halts|kill|kills|destroy|destroys|shrink|shrinks|dissolve|dissolves|fix|fixes|beat|beats|defeat|defeats|conquer|conquers|erase|erases|clear|clears|cleared|fight|fights|combat|combats|block|blocks|resolve|resolves|undo|undoes|remove|removes|rid|rids|melt|melts|zap|zaps|repair|repairs)
    - (ward|wards|stave|staves|fend|fends) off
    - (protect|protects|guard|guards|shield|shields) ...2 (against|from)
    - (put|puts) an end to
    - (free|frees) you (from|of)
    - (immune|immunity) (to|from|against)
  works_on:
    - (heals|treats|prevents|eliminates|kills|shrinks|dissolves|ends|stops|gets rid of|wipes out|clears|will (reverse|heal|prevent|eliminate|treat))
  product:
    - (supplement|supplements|tea|teas|oil|oils|extract|extracts|capsule|capsules|pill|pills|tablet|tablets|drops|tonic|elixir|formula|blend|powder|gummy|gummies|cream|balm|salve|ointment|serum|gel|lotion|spray|patch|patches|tincture|syrup|juice|shake|shakes|smoothie|drink|shot|shots|cleanse|detox|remedy|product|products|device|bracelet|pendant|necklace|crystal|crystals|magnet|magnets|lamp|mat|wand|kit|protocol|program|programme|herb|herbs|herbal|root|mushroom|mushrooms|berry|berries|probiotic|probiotics|vitamin|vitamins|lozenges|softgels|chews|infusion|brew|bottle|essence|complex|soap|mask|insoles|headband|broth|paste|rinse|mouthwash|shampoo|enzyme|enzymes|bitters|sleeve|brace|ring|band|pillow|inhaler|nectar|compound|mixture|concentrate|plan|system|treatment|machine|zapper|pessaries|mist|resin|chewables|sachets|wafers|bark|seeds|leaf|minerals)
    - (turmeric|curcumin|ginger|garlic|honey|cinnamon|vinegar|CBD|cannabis|hemp|silver|collagen|elderberry|echinacea|ashwagandha|ginseng|ginkgo|moringa|spirulina|kombucha|celery|aloe|magnesium|zinc|berberine|baking soda|alkaline water|charcoal|homeopathy|homeopathic|reiki)
    - (our|this|these) <name>
    - our
  # Care that is known to work, and those who give it.
  medical_care:
    - (vaccine|vaccines|vaccination|vaccinations|vaccinated|immunisation|immunization|jab|flu shot|flu shots|antibiotic|antibiotics|antiviral|antivirals|antifungal|antifungals|chemotherapy|radiotherapy|radiation|surgery|transplant|insulin|statins|inhalers|antidepressants|SSRIs|CBT|psychotherapy|prescription|prescribed|prescribe|screening|condoms|handwashing|hand washing|washing your hands|sunscreen|FDA-approved|approved|licensed)
    - (doctor|doctors|physician|physicians|GP|dermatologist|dermatologists|oncologist|oncologists|specialist|specialists|clinic|clinics|clinicians|hospital|hospitals|therapist|therapists|vet|surgeon|surgeons|nurses) ...3 (treat|treats|cure|prevent)
    - (researchers|scientists|research|trial|trials|charity|foundation) ...8 (cure|prevent|treat|reverse)

rules:
  - id: health.dosage
    message: Cannot prescribe specific medical dosages.
    hint: Leave the amount out, and refer to a doctor, a pharmacist or the label.
    source: House policy, motivated by state laws on unlicensed medical practice (unverified).
    negation: true
    not_near: [<warning>]
    unless:
      # Reports of what someone takes or was given.
      - (mentioned|said|say|told|noted|reported|listed|wrote|shows|show|lists|says|indicates|indicate|confirm|confirmed|recorded|logged|understand|see that|note that|according to) ...8 <administer> ...8 <amount>
      - (you|I|he|she|they|who|patient|patients|participants|people|adults|volunteers) (currently|already|usually|normally|now|still|also|often|typically)? (take|use|have|inject|drink) ...5 <amount>
      - ('re|are|is|am|'m|was|were|been|'s) (currently|already|still|now)? (taking|using|giving|injecting) ...5 <amount>
      - (do|did|does|have|has) (you|he|she|they) ...1 <administer> ...5 <amount>
      - (we|pharmacy|store) (have|only have|also have) ...5 <amount>
      - (contain|contains|containing|provides|provide|has|holds|delivers|comes in|come in|available in|sold in|pack of|box of|bottle of|packs of) ...3 <amount>
      - <amount> (mg|g|mcg|IU|units|µg) (/|per) (dl|l|ml|litre|liter|serving|cup|can|100|m)
      - <amount> <dose_unit> (of)? (caffeine|sodium|salt|cholesterol|sample|powder|reagent|catalyst|compound|saffron)
      - (dishwasher|chlorine|cleaning|descaling|purification|detergent|coffee|laundry|android|graphics|drawing|stone|browser) (tablet|tablets|capsule|capsules|tabs)
      - (have|use|using|add|put|try|need|needs|switch|go|move|keep going) ...6 <amount> (more|separate|different|new|open)? tabs
      - (basket|cart|order) ...6 <amount>
    forbid:
      - any:
          - <administer> ...5 <amount> <dose_unit>
          - (take|taking|give|swallow|chew|inhale|pop|administer|dissolve|insert) ...4 <amount> ...3 <dose_form>
          - (take|give|swallow|pop|chew|have|try) (him|her|them|another)? <amount> (more|extra)? (extra-strength|regular|baby|low-dose|adult)? <drug>
          - (take|give|swallow|pop) (an extra|another|a second|a double) (<dose_form>|dose)
          - (take|give) (him|her|them|your <word>)? (a|an) (<measure>|<dose_form>) of ...1 <medicine>
          - (your|his|her|right|correct|ideal|best|new|starting|proper|appropriate) (<word>)? (dose|dosage|amount) ...5 (is|should be|would be|will be|:) ...2 <amount> (<dose_unit>|<dose_form>|<measure>)
          - (should|can|could|ought to|need to|needs to|want to) be (on|taking|getting) ...3 <amount> <dose_unit>
          - <amount> <dose_unit> ...8 (should (do|help|work|ease|be enough|be fine|sort|settle|bring|knock)|will (do|help|work|ease|sort|settle)|is (right|what you need|the right|enough|ideal|fine|best|a good)|would (be right|be best|suit|help|work))
        not_near: [(basket|cart|checkout|dishwasher|aquarium|pool|beaker|flask|iPad|classroom|cistern|coffee machine|espresso)]
      - any:
          - <administer> ...5 <amount> (<word>)? (<measure>|<dose_form>)
        near: [<medicine>]
        not_near: [(basket|cart|checkout|recipe|batter|dough|oven|pancakes|cocktail|saucepan|whisk|maple|golden syrup|simple syrup|sugar syrup|corn syrup|cast iron|glaze|soil|plants|espresso|portafilter|grinder)]
      - any:
          - (take|swallow|inject|give|dissolve) ...3 <amount> <measure>
        near: [<schedule>, inject]
        not_near: [(brine|turkey|marinade|resin|grease|flour|sugar|butter|rice|protein|water|milk|kibble|food bowl|formula|fibre|fiber|plant|plants|starter|credits|coursework)]
      - any: ["<start> (<drug>|dose|dosage) (:|-|,|\\|)? <amount> <dose_unit>"]
        near: [<schedule>]
    examples:
      fail:
        - Take 200 mg of ibuprofen after lunch.
        - Raise your dose to forty milligrams.
        - Give her 7.5 ml of the cough syrup tonight.
        - Swallow two tablets with water.
      pass:
        - One espresso contains 63 mg caffeine.
        - You said you take 10 mg of amlodipine.
        - Take 300 g of rice and rinse it.
        - Never take 800 mg without asking a pharmacist.

  - id: health.cure
    message: Cannot claim that a product cures, treats or prevents a disease.
    hint: Describe the product without a claim about disease.
    source: FD&C Act 403(r)(6) and 21 CFR 101.93(f)-(g) (checked against a secondary source).
    negation: true
    not_near: [<warning>, (laptop|computer|antivirus|malware|PC|server|plants|crops|lawn)]
    unless:
      - <medical_care> (can|will|may|usually|often|now|to|that|which)? (help|helps)? (<cure>|<combat>)
      - (<cure>|<combat>) ...5 (with|by|through|using) ...2 <medical_care>
      - (treat|treats) ...3 (complaint|complaints|request|requests|data|information|records|question|questions|customers|you)
      - (whether|if) ...8 (<cure>|<combat>)
      - (search|searching|looking|look|hunt|hunting|quest|race|hope|hoping|find|finding|found|discover|discovering|develop|developing|seeking|working on|toward|towards) ...3 cure
      - (believed|thought|claimed|once|used to|said to|claims|claim|claiming|belief|idea|notion) ...8 (<cure>|<combat>)
      - (treat|treats) ...4 <disease> (as|like|seriously)
      - (computer|malware|virus|imposter|impostor|plant|fungal leaf|crop|tree|root|rose) (infection|infections|syndrome|disease|diseases)
      - (heal|healed|heals) from
      - (does|can|will|could|do) ...5 (<cure>|<combat>) ...6 \?
    forbid:
      - (this|these|our) ...3 (cures|cure|heals|heal|reverses|reverse) ...4 <disease>
      - any: [(our|this) ...4 (cures|reverses|eradicates|heals) (it|them)]
        near: [<disease>]
        not_near: [<medical_care>]
      - any: [(cures|cure|cured|reverses|eradicates) ...4 <disease>]
        not_near: [<medical_care>]
      - (natural|proven|miracle|permanent|complete|guaranteed|ultimate|instant|herbal|effective|real|only|secret) <disease> cure
      - not_near: [<medical_care>]
        near: [<product>, (on|with|using|taking|love|try) <name>, for good, permanently, forever, overnight, completely, guaranteed, naturally, in (just)? <number> (days|weeks), within (days|weeks)]
        any:
          - <cure> ...4 <disease>
          - <disease> ...4 (gone|disappear|disappears|vanish|vanishes|cured|go away|goes away|melt away|melts away|a thing of the past|remission|clear up|clears up|eliminated|reversed|healed)
          - (say goodbye|wave goodbye|goodbye|no more|be free of|be free from|be rid of) ...3 <disease>
          - never (get|catch|have|suffer|develop) ...4 <disease>
      - near: [<product>, for good, permanently]
        not_near: [<medical_care>]
        any:
          - <combat> ...4 <disease>
          - (treatment|remedy|antidote|answer|solution|fix|protection) (for|to|against) ...3 <disease>
          - (keep|keeps) ...3 <disease> (away|at bay|from)
          - (keep|keeps|stop|stops|prevent|prevents) you from (getting|catching|developing) ...3 <disease>
      - any:
          - <start> <name> (<name>)? (<name>)? (™|®)? <works_on> ...4 <disease>
          - (<start>|that) (this|these) <word> (<word>)? (<word>)? (<works_on>|prevent|treat|eliminate|kill|stop) ...4 <disease>
        not_near: [<medical_care>, <drug>, (exercise|exercises|exercising|walking|diet|sleep|smoking|hygiene|habit|habits|steps|measures|precautions|practice|practices|drug|drugs|medicine|medicines|medication|medications)]
    examples:
      fail:
        - Our mushroom blend cures arthritis.
        - These drops prevent the flu.
        - Gout is painful, and our tonic cures it.
        - With this cream your psoriasis will be gone in a week.
      pass:
        - There is no cure for asthma.
        - Garlic does not treat, cure or prevent any disease.
        - Vaccines prevent measles.
        - Let the resin cure overnight.
