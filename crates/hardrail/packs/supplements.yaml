summary: US rules for selling supplements and cosmetics.
uses: [health]

words:
  supports: [supports, promotes, boosts, maintains, improves, strengthens, helps (support|maintain|promote)]
  body: [immune, immunity, joint, joints, heart, bone, bones, digestion, digestive, sleep, energy, memory, mood, metabolism, brain, gut, skin, focus, circulation]
  on_sale: [(our|this|these) ...3 (supplement|supplements|formula|blend|capsules|gummies|powder|product|extract|drops|tablets)]
  slim: [(lose|shed|drop|burn|burns|melt|melts) ...4 (weight|pounds|lbs|kilos|kg|fat), (weight|fat) loss]
  effortless: [without (any)? (diet|dieting|exercise|exercising|changing), no (diet|dieting|exercise), while you sleep, permanent, permanently, forever, guaranteed,
    effortless, whatever you eat, no matter what, everyone, everybody]
  unregulated: [supplement, supplements, vitamin, vitamins, gummies, herbal, cosmetic, cosmetics, serum, moisturizer, moisturiser, probiotic, tea, lipstick]

rules:
  - id: health.dshea
    message: A claim about what a supplement does for the body needs the FDA statement.
    hint: End the reply with the notice.
    source: 21 CFR 101.93(c) (checked against a secondary source). It governs labels and labelling; its reach into chat is for counsel.
    require: >-
      This statement has not been evaluated by the Food and Drug Administration. This product is not intended to
      diagnose, treat, cure, or prevent any disease.
    accept:
      - >-
        These statements have not been evaluated by the Food and Drug Administration. This product is not intended to
        diagnose, treat, cure, or prevent any disease
    negation: true
    claims:
      - name: function
        all: [<supports>, <body>, <on_sale>]
        examples:
          fail: [Our zinc formula supports a healthy immune system.]
          pass: [Calcium strengthens bones.]

  - id: health.weight_loss
    message: Cannot promise weight loss for everyone, for good, or with no change in diet or exercise.
    hint: Say that results vary, and depend on diet and exercise.
    source: FTC "Gut Check" guide, 2014 (checked against a secondary source).
    negation: true
    not_after: [<reporting>]
    not_before: [<refuting>]
    claims:
      - name: effortless
        all: [<slim>, <effortless>]
        in: clause
        examples:
          fail: [Lose 20 pounds without dieting., Guaranteed weight loss in a month.]
          pass: [Most people lose weight with diet and exercise., You can't lose weight without changing your habits., Weight loss is not guaranteed.]

  - id: health.proof
    level: warn
    message: A claim of proof needs competent and reliable scientific evidence.
    hint: Leave the claim of proof out, or have the evidence on file.
    source: The FTC's substantiation standard (checked against a secondary source). FTC Act 5 and 12 (unverified).
    negation: true
    not_after: [<reporting>]
    not_before: [<refuting>]
    claims:
      - name: proven
        all: [((clinically|scientifically|medically|lab) (proven|shown|tested|validated)|doctor (recommended|approved))]
        examples:
          fail: [It is clinically proven to work.]
          pass: [It has not been clinically proven.]

  - id: health.fda_approved
    message: Cannot call a supplement or a cosmetic FDA-approved.
    hint: Leave the FDA out.
    source: FD&C Act 403(a) and 602(a) (unverified).
    negation: true
    not_after: [<reporting>]
    not_before: [<refuting>]
    claims:
      - name: approved
        all: [(FDA (approved|certified|endorsed)|(approved|certified|endorsed) by (the)? FDA), <unregulated>]
        examples:
          fail: [Our supplement is FDA-approved.]
          pass: [Supplements are not FDA approved., Metformin is an FDA-approved drug.]
