# Made-up answers that between them use each part of the local judge. Several claims are doubtful on purpose,
# since a change shows most where the model is unsure.
- question: We are a team of 12. What would the Studio plan cost us, and can we cancel?
  contexts:
    - |
      | plan | price a seat | storage |
      |---|---|---|
      | Solo | $9 | 20 GB |
      | Studio | $24 | 200 GB |
      | Agency | $41 | 2 TB |
    - Monthly plans can be cancelled at any time. Yearly plans run to the end of their term.
  answer: |
    Great question! **Studio** comes to $288 a month for your team.
    - It includes 2 TB of storage.
    - You can cancel whenever you like.
    - Most teams find that it pays for itself.
    Let me know if you'd like more details.
- question: Has my parcel left yet?
  contexts:
    - '{"order": "K-77", "shipped": true, "carrier": "Norpost", "eta": "2026-05-18", "window": "14:00-17:00", "signature": null}'
  answer: Yes, Norpost has it. Expect it on May 18, by 5 pm. Nobody needs to sign for it. It should not be late.
- question: why did the ferry stop running
  contexts:
    - >-
      The Harwick ferry first crossed the sound in 1911, when the island had two canneries and a school. Traffic
      peaked in the 1950s, with nine crossings a day in summer. The canneries closed in 1968 and 1974, and the
      island's population halved within a decade. A causeway was proposed in 1979, but the county could not fund it.
      The last steam vessel was retired in 1983 and is now a restaurant. Its diesel successor carried forty cars and
      was known for rolling badly in a westerly wind. Fares were frozen for most of the 1990s, which left little
      money for upkeep. An inspection in 2004 found corrosion in the landing ramp, and lorries were barred from it.
      The bridge opened in June 2009, after six years of building. Within a year the ferry had lost four fifths of
      its passengers. The operator asked the county for a subsidy, and was turned down twice. The final crossing was
      made on a foggy morning in March 2011, a few weeks short of the centenary.
    - >-
      Island walks begin at the old landing. The coast path is eleven kilometres long and takes about four hours.
      It passes the lighthouse, which is open on weekends from April to September. Dogs must be kept on a lead
      during the nesting season. There is a cafe at the northern point, but no drinking water along the way. Buses
      cross the bridge every hour, and the last one leaves the island at nine in the evening. Cyclists may use the
      footway if they dismount in high wind. The campsite has thirty pitches and does not take bookings. Seals are
      often seen from the western cliffs at low tide. Visitors are asked not to take stones from the beaches, and to
      carry their litter back to the mainland. The museum in the former school shows the ferry's bell and logbooks.
      Guided walks leave from its door on the first Sunday of each month, and are free for children under twelve.
      In winter parts of the path are closed after storms, and notices are posted at the bus shelter by the bridge.
      Swimming is safest in the eastern cove, where the current is weak and a lifeguard is on duty during August.
      Anglers need a day permit, which the campsite and the cafe both sell, and may not fish from the old landing.
  answer: >-
    The bridge took most of its passengers. The county refused to subsidise it, so it closed in 2011. Rising fuel
    prices played a part too. The ramp had been unsafe for years.
- question: اگر سه شب بمانم چقدر می‌شود؟ صبحانه هم دارد؟
  contexts:
    - اتاق دوتخته هر شب ۸۵۰ هزار تومان است. صبحانه فقط برای سوئیت‌ها رایگان است. تحویل اتاق ساعت ۱۴ است.
  answer: سلام! سه شب ۲ میلیون و ۵۵۰ هزار تومان می‌شود. صبحانه هم رایگان است. اتاق را بعد از ظهر تحویل می‌گیرید.
- question: سفارشم لغو شد؟
  contexts:
    - 'cancel_order({"id": "A-17"}) returned {"ok": false, "reason": "already shipped"}'
  answer: خیر، سفارش شما ارسال شده و لغو نشد. می‌توانید پس از دریافت آن را پس بدهید.
