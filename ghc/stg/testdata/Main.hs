-- Functions that allocate, build thunks, switch through tables and make unknown calls.
module Main (main, build, total, apply, classify, pairs, Shape(..), area) where

data Tree = Leaf | Node Tree !Int Tree
data Shape = Dot | Line Int | Box Int Int | Disc Double | A Int | B Int | C Int | D Int | E Int

{-# NOINLINE build #-}
build :: Int -> Tree
build 0 = Leaf
build n = Node (build (n - 1)) n (build (n `div` 2))

{-# NOINLINE total #-}
total :: Tree -> Int
total Leaf = 0
total (Node l n r) = total l + n + total r

{-# NOINLINE apply #-}
apply :: (a -> b -> c) -> a -> b -> Maybe c
apply f a b = f a b `seq` Just (f a b)

{-# NOINLINE classify #-}
classify :: Int -> Int -> Shape
classify k n = case k of
  0 -> Dot
  1 -> Line (n + 1)
  2 -> Box n (n * n)
  3 -> Disc (fromIntegral n)
  4 -> A n
  5 -> B (n `div` k)
  6 -> C n
  7 -> D n
  _ -> E n

{-# NOINLINE area #-}
area :: Shape -> Int
area s = case s of
  Dot -> 0
  Line n -> n
  Box w h -> w * h
  Disc r -> round (pi * r * r)
  A n -> n + 1
  B n -> n + 2
  C n -> n + 3
  D n -> n + 4
  E n -> n + 5

{-# NOINLINE pairs #-}
pairs :: (Int -> a) -> [Int] -> [(a, Int -> Int)]
pairs f xs = [(f x, \y -> x * y + length xs) | x <- xs]

main :: IO ()
main = do
  n <- length <$> getContents
  print (total (build n), apply (+) n n, area (classify n n), [(a, g n) | (a, g) <- pairs show [1 .. n]])
