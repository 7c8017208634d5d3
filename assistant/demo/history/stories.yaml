# Everything here is invented: the people, their orders and what they say.
people:
  fr:
    mark: (nom fictif)
    first: [Léa, Hugo, Inès, Malik, Chloé, Théo, Awa, Jules, Manon, Karim, Élise, Noé]
    last: [Aubépine, Bruyère]
  en:
    mark: (invented)
    first: [Sam, Priya, Owen, Grace, Tariq, Nora, Felix, Hannah]
    last: [Alder, Bracken]

# A product of shop.yaml, with any variant, and how customers name what they send back of the `bought` units.
products:
  vase: {key: VAS-01, fr: le vase, en: the vase}
  mirror: {key: MIR-02, fr: le miroir, en: the mirror}
  candle: {key: BOU-03, bought: 3, fr: une bougie, en: one candle}
  glass: {key: VER-04, bought: 6, fr: deux verres, en: two glasses}
  throw: {key: PLA-05, variant: GRY, fr: le plaid, en: the throw}
  lamp: {key: LAM-06, fr: la lampe, en: the lamp}
  clock: {key: HOR-07, fr: l’horloge, en: the clock}
  rug: {key: TAP-08, fr: le tapis, en: the rug}
  stool: {key: TAB-09, fr: le tabouret, en: the stool}
  armchair: {key: FAU-10, fr: le fauteuil, en: the armchair}
  shirt: {key: MAR-11, variant: M-NAV, fr: la marinière, en: the shirt}

address: {address_1: 3 place des Fables, postcode: "00100", city: Exempleville, country: FR}

# One wording is drawn each time.
lines:
  damaged:
    fr:
      - "Bonjour, ma commande {order} est arrivée abîmée : j’ai trouvé {item} en morceaux."
      - "Le colis de la commande {order} était endommagé, je voudrais retourner {item}."
    en:
      - "Hello, {item} in order {order} arrived broken."
      - "My order {order} arrived damaged. I would like to return {item}."
  defective:
    fr: ["Commande {order} : {item} a un défaut de fabrication."]
    en: ["There is a problem with order {order}: {item} is faulty."]
  wrong_item:
    fr: ["Commande {order} : ce n’est pas le bon article, je voudrais retourner {item}."]
    en: ["You sent the wrong item in order {order}. I want to return {item}."]
  missing:
    fr: ["Il manque {item} dans ma commande {order}."]
    en: ["I opened order {order} and {item} is missing."]
  changed_mind:
    fr: ["J’ai changé d’avis, je voudrais retourner {item} de la commande {order}."]
    en: ["I changed my mind about {item} in order {order}."]
  cancel_order:
    fr: ["Je voudrais annuler ma commande {order}.", "Bonjour, merci d’annuler la commande {order}."]
    en: ["Please cancel my order {order}."]
  new_address:
    fr: ["Merci de changer l’adresse de la commande {order} : 8 rue des Chimères, 00200 Sainte-Fiction."]
    en: ["Please change the address of order {order} to 8 rue des Chimères, 00200 Sainte-Fiction."]
  exchange:
    fr: ["Je voudrais échanger {item} de la commande {order} contre une taille L."]
    en: ["I'd like to exchange {item} in order {order} for a size L."]
  product:
    fr: ["Avez-vous les chaussons en 39 ?", "Quel est le prix de la nappe en lin ?"]
    en: ["Do you have the slippers in size 39?", "How much is the linen tablecloth?"]
  late:
    fr: ["Ma commande {order} n’est toujours pas arrivée."]
    en: ["My order {order} still hasn't arrived."]
  where:
    fr: ["Où en est ma commande {order} ?", "Bonjour, quand vais-je recevoir ma commande {order} ?"]
    en: ["Where is my order {order}?", "Hello, has order {order} shipped yet?"]
  where_with_a_slip:
    fr: ["Où en est ma commande {mistyped} ?"]
    en: ["Where is my order {mistyped}?"]
  where_all:
    fr: ["Où sont toutes mes commandes ?"]
    en: ["Where are all my orders?"]
  refund_status:
    fr: ["Où en est mon remboursement pour la commande {order} ?"]
    en: ["When will I get my refund for order {order}?"]
  question:
    fr: ["Le vase passe-t-il au lave-vaisselle ?", "Quels sont les frais de livraison ?", "Comment laver le plaid en laine ?"]
    en: ["How do I clean the mirror?", "How much does delivery cost?", "How long is a gift card valid?"]
  unanswered:
    fr: ["Proposez-vous une liste de mariage ?"]
    en: ["Do you have a loyalty programme for architects?"]
  not_answered:
    fr: ["Cela ne répond pas à ma question"]
    en: ["This did not answer"]
  moving:
    fr: ["Je déménage demain : pouvez-vous changer l’adresse de livraison de la commande {order} ?"]
    en: ["I am moving tomorrow: can you change the delivery address of order {order}?"]
  threat:
    fr: ["Ma commande {order} n’est toujours pas arrivée. Sans nouvelles demain, je porte plainte."]
    en: ["My order {order} still hasn't arrived. If I hear nothing by tomorrow, I will file a chargeback."]
  restock:
    fr: ["La lampe en lin sera-t-elle bientôt de nouveau en stock ?"]
    en: ["Will the linen table lamp be back in stock soon?"]
  invoice:
    fr: ["Il me faudrait la facture de la commande {order} au nom de ma société."]
    en: ["I need the invoice for order {order} in my company's name."]
  discount:
    fr: ["Mon code promo BIENVENUE ne fonctionne pas."]
    en: ["My discount code WELCOME does not work."]
  too_small:
    fr: ["Je voudrais échanger {item} de la commande {order}, mais j’hésite sur la taille."]
    en: ["I'd like to exchange {item} in order {order}, but I am not sure which size to take."]
  remember:
    fr: ["Retenez que je préfère la livraison en point relais."]
    en: ["Remember that I prefer to be contacted by e-mail."]
  person:
    fr: ["Je voudrais parler à un conseiller.", "Puis-je parler à quelqu’un ?"]
    en: ["I want to talk to a person.", "Can I speak to a human, please?"]
  thanks:
    fr: ["Merci beaucoup !", "Parfait, merci."]
    en: ["Thank you!", "Great, thanks."]
  staff_reply:
    fr: ["Bonjour, j’ai lu votre conversation et je m’en occupe. Vous aurez de nos nouvelles par e-mail aujourd’hui."]
    en: ["Hello, I have read your conversation and am looking into it. You will hear from us by e-mail today."]
  staff_promise:
    fr: ["Bonjour, j’ai ouvert une enquête auprès du transporteur. Je vous donne des nouvelles d’ici une semaine."]
    en: ["Hello, I have asked the carrier to look for your parcel. I will give you news within a week."]
  staff_note:
    fr: ["Peux-tu t’en charger ? Je n’ai pas accès à la facturation."]
    en: ["Could you take this one? I have no access to invoicing."]
  reduce:
    fr: ["L’article reste utilisable : comme convenu, nous en prenons une partie à notre charge."]
    en: ["The item can still be used: as agreed, we are covering part of it."]
  refuse:
    fr: ["Le délai pour changer d’avis est passé depuis plusieurs semaines."]
    en: ["The time for a change of mind ended several weeks ago."]
  cancel:
    fr: ["Vous nous avez écrit que vous gardiez finalement l’article."]
    en: ["You wrote to say that you are keeping the item after all."]

# `times` is for 30 days. A step is one of the lines above, or one of the acts in customers.py.
# `staff` is what they do with what waits for them, and `parcel` what becomes of its voucher.
plots:
  - {times: 5, about: [vase, vase, glass, candle, lamp], steps: [damaged, confirm, solved]}
  - {times: 3, about: [vase, glass, clock], steps: [damaged, confirm]}
  - {times: 3, about: [lamp, clock], steps: [defective, confirm, thanks, solved]}
  - {times: 3, about: [throw, rug], steps: [wrong_item, confirm, solved]}
  - {times: 3, about: [candle, throw], steps: [missing, confirm, solved]}
  - {times: 4, about: [throw, rug, clock], steps: [changed_mind, confirm, solved]}
  - {times: 2, about: [rug, throw], steps: [changed_mind, confirm], parcel: cancelled}
  - {times: 2, about: [vase, lamp], steps: [damaged, confirm], parcel: never_sent}
  - {times: 4, about: [mirror, mirror, stool, armchair], steps: [damaged, confirm, solved]}
  - {times: 2, about: [stool, armchair], steps: [changed_mind, confirm]}
  - {times: 3, about: [mirror, armchair], steps: [damaged, confirm], staff: reduce}
  - {times: 3, about: [lamp, stool], order: old, steps: [changed_mind, confirm, unsolved], staff: refuse}
  - {times: 2, about: [vase, glass], steps: [damaged]}
  - {times: 1, about: [candle], steps: [damaged, cancel_card]}
  - {times: 3, about: [vase, lamp], steps: [damaged, confirm, come_back, refund_status, thanks, solved]}
  - {times: 4, about: [vase, throw, lamp, stool], order: pending, steps: [cancel_order, confirm, solved]}
  - {times: 3, about: [vase, throw, shirt], order: pending, steps: [new_address, confirm, solved]}
  - {times: 2, about: [shirt], order: pending, steps: [exchange, confirm, solved]}
  - {times: 3, about: [shirt], steps: [exchange, confirm, solved]}
  - {times: 3, steps: [product, thanks, solved]}
  - {times: 2, order: late, steps: [late], tags: [Carrier · Transporteur]}
  - {times: 5, order: shipped, steps: [where, thanks, solved]}
  - {times: 2, order: pending, steps: [where]}
  - {times: 2, order: shipped, steps: [where, solved, come_back, where, person, solved]}
  - {times: 2, order: shipped, steps: [where, solved, next_day, where, person]}
  - {times: 1, order: shipped, steps: [where_with_a_slip, where, solved]}
  - {times: 1, order: shipped, steps: [where_with_a_slip]}
  - {times: 3, order: two, steps: [where_all, thanks, solved]}
  - {times: 3, steps: [question, thanks, solved]}
  - {times: 1, steps: [question]}
  - {times: 2, steps: [question, not_answered, person_button, solved]}
  - {times: 1, steps: [unanswered, person, solved]}
  - {times: 2, steps: [unanswered]}
  - {times: 2, steps: [question, remember, solved]}
  - {times: 1, steps: [person]}
  - {times: 1, steps: [invoice, person_button, solved], tags: [Pro]}
  - {times: 2, order: pending, steps: [where, taken_over, solved]}

# On the last evening, latest first, so that whoever tries the admin has something to do.
left_waiting:
  - {about: [mirror], steps: [damaged, confirm], staff: absent}
  - {order: pending, steps: [moving, person_button], staff: absent}
  - {about: [throw], order: pending, steps: [cancel_order, confirm], staff: absent}
  - {about: [armchair], order: late, steps: [threat, person_button], staff: absent, tags: [Carrier · Transporteur]}
  - {steps: [restock, person_button], staff: absent}
  - {about: [rug], steps: [invoice, person_button], staff: assign, tags: [Pro]}
  - {about: [stool], steps: [defective, person_button], staff: absent, tags: [VIP]}
  - {steps: [discount, person_button], staff: absent}
  - {order: shipped, steps: [where, person], staff: absent}
  - {about: [shirt], steps: [too_small, person_button], staff: absent}
  - {order: late, steps: [late, person_button], staff: snooze, tags: [Carrier · Transporteur]}
