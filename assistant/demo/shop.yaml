# Everything here is invented: the shop, the people and their orders. Days count back from today.
name: Maison Exemple
address: |-
  Maison Exemple, service des retours
  1 rue Imaginaire
  00000 Exempleville
rules: {days_to_ship: 1, days_to_deliver: 5, refund_fee_cents: 390, postage: shop}
carrier:
  name: Colis Fictif
  depot: Sainte-Fiction
  destination: Exempleville
  events:
    in_transit: {fr: Trié au dépôt de Sainte-Fiction, en: Sorted at the Sainte-Fiction depot}
    delayed: {fr: Retenu au dépôt de Sainte-Fiction, en: Held up at the Sainte-Fiction depot}
  tool:
    name: track_parcel
    title: Track a parcel
    description: >-
      Ask the carrier where a parcel is: its status, its last scan and the day on which it is expected.
      The carrier and its scans are invented, for the demo.
    schema:
      type: object
      properties:
        tracking_number: {type: string, description: As lookup_order gave it., minLength: 1, maxLength: 100}
      required: [tracking_number]
saved_replies:
  - title: Hello · Bonjour
    text_en: Hello {first_name}, this is {agent_name}. I am reading your conversation now.
    text_fr: Bonjour {first_name}, ici {agent_name}. Je prends connaissance de votre conversation.
  - title: Photo
    text_en: I am sorry about this. Could you send us a photo of the item and of its packaging?
    text_fr: Nous en sommes désolés. Pourriez-vous nous envoyer une photo de l’article et de son emballage ?
  - title: On its way · En route
    text_en: Your order {order_number} of {order_date} should reach you by {expected_date}.
    text_fr: Votre commande {order_number} du {order_date} devrait vous parvenir d’ici le {expected_date}.
  - title: Tracking · Suivi
    text_en: "Your order {order_number} was shipped on {shipping_date} with {carrier}. You can follow it here: {tracking_link}"
    text_fr: "Votre commande {order_number} a été expédiée le {shipping_date} par {carrier}. Vous pouvez la suivre ici : {tracking_link}"
  - title: Return deadline · Délai de retour
    text_en: Your order {order_number} was delivered on {delivery_date}. You can ask to return it until {return_deadline}.
    text_fr: Votre commande {order_number} a été livrée le {delivery_date}. Vous pouvez demander un retour jusqu’au {return_deadline}.
  - title: Goodbye · Au revoir
    text_en: Thank you for your patience {first_name}. Write to us here if you need anything else.
    text_fr: Merci de votre patience {first_name}. Écrivez-nous ici si vous avez besoin d’autre chose.
# Each product is sold under a French and an English title. A variant is named by its options, joined by dashes.
options:
  size: {name: {fr: Taille, en: Size}}
  colour:
    name: {fr: Couleur, en: Colour}
    values: {NAV: {fr: Marine, en: Navy}, RED: {fr: Rouge, en: Red}, GRY: {fr: Gris, en: Grey}, OCH: {fr: Ocre, en: Ochre}}
products:
  MAR-11:
    {fr: Marinière en coton, en: Striped cotton shirt, cents: 3500, options: [size, colour],
     stock: {S-NAV: 40, M-NAV: 40, L-NAV: 40, XL-NAV: 0, S-RED: 0, M-RED: 12, L-RED: 8}}
  CHA-12:
    {fr: Chaussons en feutre, en: Felt slippers, cents: 3200, options: [size],
     stock: {"37": 6, "38": 40, "39": 40, "40": 0, "41": 9, "42": null}}
  NAP-13:
    {fr: Nappe en lin, en: Linen tablecloth, cents: 3900, options: [size],
     stock: {150 cm: 7, 200 cm: 5, 250 cm: 4}, other_prices: {150 cm: 2900, 250 cm: 4900}}
  PLA-05: {fr: Plaid en laine, en: Wool throw, cents: 6500, options: [colour], stock: {GRY: 14, OCH: 5, NAV: 0}}
  VAS-01: {fr: Vase en grès, en: Stoneware vase, cents: 8000, stock: 11}
  MIR-02: {fr: Miroir en laiton, en: Brass mirror, cents: 24000, stock: 3}
  BOU-03: {fr: Bougie au figuier, en: Fig candle, cents: 1800, stock: 60}
  VER-04: {fr: Verre à eau soufflé, en: Hand-blown water glass, cents: 1200, stock: 48}
  LAM-06: {fr: Lampe en lin, en: Linen table lamp, cents: 9500, stock: 0}
  HOR-07: {fr: Horloge en chêne, en: Oak clock, cents: 14900, stock: 4}
  TAP-08: {fr: Tapis en jute, en: Jute rug, cents: 18900, stock: 6}
  TAB-09: {fr: Tabouret en noyer, en: Walnut stool, cents: 21500, stock: 2}
  FAU-10: {fr: Fauteuil en rotin, en: Rattan armchair, cents: 42000, stock: null}
# A line is a product, a quantity and any variant. An order with no `tracking` has not shipped.
customers:
  - name: Camille Exemple
    email: camille@example.com
    language: fr
    address: {address_1: 12 allée des Songes, postcode: "00100", city: Exempleville, country: FR}
    samples:
      returns:
        - Ma commande 1042 est arrivée abîmée, le vase est cassé.
        - Le miroir de la commande n° 1043 est arrivé fêlé.
        - Deux des verres sont arrivés cassés.
        - J’ai changé d’avis, je voudrais retourner la nappe de la commande 1038.
        - Où est l’étiquette de retour de la commande 1038 ?
      parcels:
        - Où en est ma commande 1051 ?
        - Ma commande 1031 n’est toujours pas arrivée.
        - Où sont toutes mes commandes ?
      changes:
        - Je voudrais annuler ma commande 1061.
        - Pouvez-vous livrer la commande 1060 au 8 rue des Chimères, 00200 Sainte-Fiction ?
        - Je voudrais échanger la marinière de la commande 1060 contre une taille L.
        - Les chaussons sont trop petits, puis-je les échanger contre du 39 ?
      questions:
        - Avez-vous la marinière en rouge, taille M ?
        - Le vase passe-t-il au lave-vaisselle ?
        - Retenez que je préfère être livrée en point relais.
    orders:
      - {number: "1031", ordered: 14, expected: 6, shipping: 690, tracking: DEMO1031FR, lines: [[HOR-07, 1]]}
      - {number: "1038", ordered: 9, delivered: 5, shipping: 690, tracking: DEMO1038FR, lines: [[CHA-12, 1, "38"], [NAP-13, 1, 200 cm]]}
      - {number: "1042", ordered: 7, delivered: 3, shipping: 690, tracking: DEMO1042FR, lines: [[VAS-01, 1], [VER-04, 4]]}
      - {number: "1043", ordered: 6, delivered: 2, tracking: DEMO1043FR, lines: [[MIR-02, 1], [BOU-03, 2]]}
      - {number: "1051", ordered: 2, expected: -2, shipping: 490, tracking: DEMO1051FR, lines: [[PLA-05, 1, GRY]]}
      - {number: "1060", ordered: 0, shipping: 690, lines: [[MAR-11, 1, M-NAV]]}
      - {number: "1061", ordered: 0, shipping: 690, lines: [[BOU-03, 1]]}
  - name: Alex Sample
    email: alex@example.com
    language: en
    address: {address_1: 4 Make-Believe Lane, postcode: ZZ1 1ZZ, city: Sampleton, country: GB}
    samples:
      returns:
        - "My order #2042 arrived damaged, the vase is broken."
        - The mirror in order 2043 arrived cracked.
        - Two of the glasses arrived broken.
        - I changed my mind about the lamp in order 2017.
        - I'd like to return the tablecloth in order 2038, I changed my mind.
        - Where is the return label for order 2038?
      parcels:
        - Where is my order 2051?
        - My order 2031 still hasn't arrived.
        - Where are all my orders?
      changes:
        - I'd like to cancel order 2061.
        - Can you deliver order 2060 to 9 Fable Street, Storyford ZZ2 2ZZ instead?
        - I'd like to exchange the shirt in order 2060 for a size L.
        - The slippers are too small, can I exchange them for a 39?
      questions:
        - Do you have the striped shirt in red, size M?
        - How do I clean the mirror?
        - Remember that I prefer to be contacted by e-mail.
    orders:
      - {number: "2017", ordered: 50, delivered: 45, shipping: 690, discount: 1000, tracking: DEMO2017GB, lines: [[LAM-06, 1]]}
      - {number: "2031", ordered: 14, expected: 6, shipping: 690, tracking: DEMO2031GB, lines: [[HOR-07, 1]]}
      - {number: "2038", ordered: 9, delivered: 5, shipping: 690, tracking: DEMO2038GB, lines: [[CHA-12, 1, "38"], [NAP-13, 1, 200 cm]]}
      - {number: "2042", ordered: 7, delivered: 3, shipping: 690, tracking: DEMO2042GB, lines: [[VAS-01, 1], [VER-04, 4]]}
      - {number: "2043", ordered: 6, delivered: 2, tracking: DEMO2043GB, lines: [[MIR-02, 1], [BOU-03, 2]]}
      - {number: "2051", ordered: 2, expected: -2, shipping: 490, tracking: DEMO2051GB, lines: [[PLA-05, 1, GRY]]}
      - {number: "2060", ordered: 0, shipping: 690, lines: [[MAR-11, 1, M-NAV]]}
      - {number: "2061", ordered: 0, shipping: 690, lines: [[BOU-03, 1]]}
