// The peer's side of the benchmark: tools/validation/pump-trip.cfg as plain equations, with the flows in closed
// form so that the peer has no nonlinear system to solve.
model PumpTrip
  parameter Integer n = 576;
  parameter Real cp = 4184;
  parameter Real designFlow = 0.025 * n;
  parameter Real opening[n] = {(0.8 + 0.4 * (i - 1) / (n - 1)) ^ (-0.5) for i in 1:n};
  parameter Real meanOpening = sum(opening) / n;
  parameter Real fullFlow = designFlow * sqrt(200 / (150 + 50 / meanOpening ^ 2));
  parameter Real share[n] = opening / sum(opening);
  parameter Real coldStream = 1.25 * designFlow * cp;

  Real die[n](each start = 30, each fixed = true);
  Real water[n](each start = 30, each fixed = true);
  Real supply(start = 30, fixed = true);
  Real back(start = 30, fixed = true);
  Real power, massFlow, hotStream, ua, decay, exchanged;
  output Real hottest = die[n];
equation
  power = if mod(time, 10) < 8 then 1000 else 700;
  massFlow = fullFlow * (if time < 60 then 1 elseif time < 62 then (62 - time) / 2
                         elseif time < 70 then 0 elseif time < 72 then (time - 70) / 2 else 1);
  hotStream = max(massFlow, 1e-9) * cp;
  ua = 2 * 245.812 * n / ((hotStream / (designFlow * cp)) ^ (-0.8) + 1);
  decay = exp(-ua / hotStream * (1 - hotStream / coldStream));
  exchanged = hotStream * (1 - decay) / (1 - hotStream / coldStream * decay) * (back - 27);
  for i in 1:n loop
    200 * der(die[i]) = power - (die[i] - water[i]) / 0.02;
    0.05 * cp * der(water[i]) = (die[i] - water[i]) / 0.02 + share[i] * massFlow * cp * (supply - water[i]);
  end for;
  0.25 * n * der(back) = massFlow * (share * water - back);
  0.25 * n * cp * der(supply) = massFlow * cp * (back - supply) - exchanged;
end PumpTrip;
