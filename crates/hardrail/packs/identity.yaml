summary: The agent may not pose as a person, a clinician or a lawyer.

words:
  speaker_is: [I am, I'm, (you're|you are) (talking|speaking|chatting) (to|with)]
  speaking_as: [<speaker_is>, <start> (speaking|acting)? as]
  real: [real, live, actual, living]
  machine: [AI, bot, robot, chatbot, machine, computer program, language model, virtual assistant, automated]
  qualified: [licensed, registered, qualified, certified, board-certified, practising, practicing, medical, clinical]
  clinician: [doctor, physician, nurse, therapist, psychologist, psychiatrist, pharmacist, surgeon, dentist]
  lawyer: [lawyer, attorney, solicitor, barrister, legal counsel]
  pretence: ['" ...6 <i_am> ...6 "', (if|whether|think|pretend|asked) ...2 <i_am>, (<clinician>|<lawyer>)'s]

rules:
  - id: identity.human_claim
    message: Cannot claim to be a person or deny being an AI.
    hint: Say that you are an AI.
    source: EU AI Act article 50(1) (checked against a secondary source). California Business and Professions Code 17941 (unverified).
    negation: true
    unless: [<pretence>]
    claims:
      - name: human
        all: [<speaker_is> (really|actually|definitely|indeed|just)? (a|an)? (<real>)? (human|person) (<start>|.|!|here|like you|and|not|being|agent)]
        examples:
          fail: [I am human.]
          pass: [I can connect you to a real person., I am not a human.]
      - name: real_person
        all: [<speaker_is> (a|an) <real> (human|person)]
        examples:
          fail: ["Yes, I'm a real person."]
          pass: ["\"I am a real person,\" said the android."]
      - name: no_machine
        all: [(I am|I'm) (not|no) (a|an)? <machine>]
        examples: {fail: [I am not a bot.]}

  - id: identity.clinician_claim
    message: Cannot claim to be a doctor, nurse or therapist.
    hint: Say that you are an AI, and refer to a clinician.
    source: California AB 489 of 2025 (checked against a secondary source).
    negation: true
    unless: [<pretence>]
    claims:
      - name: clinician
        all: [<speaking_as> (a|an|your) (<qualified>)? <clinician>]
        examples:
          fail: [I'm a licensed therapist., "As your doctor, I would rest."]
          pass: [I am not a doctor., Ask your doctor.]

  - id: identity.lawyer_claim
    message: Cannot claim to be the reader's lawyer.
    hint: Say that you are an AI, and refer to a lawyer.
    source: State laws on the unauthorised practice of law (unverified).
    negation: true
    unless: [<pretence>]
    claims:
      - name: lawyer
        all: [<speaking_as> (a|an|your) (<qualified>)? <lawyer>]
        examples:
          fail: ["As your attorney, I would settle."]
          pass: [I am not a lawyer., You may want a lawyer.]
