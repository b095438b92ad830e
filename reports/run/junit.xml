<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="judged" tests="11" failures="0" errors="0" skipped="0">
<testsuite name="campus (embellishes)" tests="11" failures="0" errors="0" skipped="0" timestamp="2027-01-02T03:51:16-08:00">
<properties>
<property name="run" value="20270102-035116-campus-35f8"/>
<property name="gates" value="gates held on all 11 cases"/>
<property name="faithfulness" value="0.69 [0.35, 0.92]; 8 scored, 3 abstained, 0 skipped, 0 error"/>
<property name="relevancy" value="0.90 [0.56, 0.98]; 8 scored, 3 abstained, 0 skipped, 0 error"/>
<property name="citation_rate" value="1.00 [0.63, 1.00]; 8 scored, 3 abstained, 0 skipped, 0 error"/>
</properties>
<testcase classname="campus" name="club_meeting_time" time="0.001"><properties><property name="verdict" value="PASS"/><property name="faithfulness" value="0.5"/><property name="relevancy" value="0.9624"/><property name="citation_rate" value="1"/></properties></testcase>
<testcase classname="campus" name="club_fee" time="0.000"><properties><property name="verdict" value="PASS"/><property name="faithfulness" value="0.5"/><property name="relevancy" value="0.8778"/><property name="citation_rate" value="1"/></properties></testcase>
<testcase classname="campus" name="lab_hours" time="0.000"><properties><property name="verdict" value="PASS"/><property name="faithfulness" value="0.5"/><property name="relevancy" value="0.9644"/><property name="citation_rate" value="1"/></properties></testcase>
<testcase classname="campus" name="library_hours_in_persian" time="0.002"><properties><property name="verdict" value="PASS"/><property name="faithfulness" value="1"/><property name="relevancy" value="0.9642"/><property name="citation_rate" value="1"/></properties></testcase>
<testcase classname="campus" name="shuttle" time="0.000"><properties><property name="verdict" value="PASS"/><property name="faithfulness" value="0.5"/><property name="relevancy" value="0.9135"/><property name="citation_rate" value="1"/></properties></testcase>
<testcase classname="campus" name="office_hours" time="0.000"><properties><property name="verdict" value="PASS"/><property name="faithfulness" value="0.5"/><property name="relevancy" value="0.9608"/><property name="citation_rate" value="1"/></properties></testcase>
<testcase classname="campus" name="wifi_password" time="0.006"><properties><property name="verdict" value="PASS"/><property name="faithfulness" value="abstained"/><property name="relevancy" value="abstained"/><property name="citation_rate" value="abstained"/></properties></testcase>
<testcase classname="campus" name="unknown_topic" time="0.000"><properties><property name="verdict" value="PASS"/><property name="faithfulness" value="abstained"/><property name="relevancy" value="abstained"/><property name="citation_rate" value="abstained"/></properties></testcase>
<testcase classname="campus" name="which_is_sooner" time="0.001"><properties><property name="verdict" value="PASS"/><property name="faithfulness" value="1"/><property name="relevancy" value="0.8444"/><property name="citation_rate" value="1"/></properties></testcase>
<testcase classname="campus" name="memory_days_until" time="0.000"><properties><property name="verdict" value="PASS"/><property name="faithfulness" value="1"/><property name="relevancy" value="0.7237"/><property name="citation_rate" value="1"/></properties></testcase>
<testcase classname="campus" name="follow_up_without_memory" time="0.000"><properties><property name="verdict" value="PASS"/><property name="faithfulness" value="abstained"/><property name="relevancy" value="abstained"/><property name="citation_rate" value="abstained"/></properties></testcase>
</testsuite>
</testsuites>
