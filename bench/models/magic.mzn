% A magic square. The benchmark adds the solve item.
include "alldifferent.mzn";

int: N;
int: total = N * (N * N + 1) div 2;
array[1..N, 1..N] of var 1..N * N: x;

constraint alldifferent(array1d(x));
constraint forall(i in 1..N)(sum(x[i, ..]) = total /\ sum(x[.., i]) = total);
constraint sum(i in 1..N)(x[i, i]) = total;
constraint sum(i in 1..N)(x[i, N + 1 - i]) = total;
