{-# LANGUAGE MagicHash, UnboxedTuples #-}
-- Builds closures of many kinds, and prints what ghc-heap says of each: its address, its size
-- in bytes, its constructor or closure type, and the addresses that it points to.
-- Run it with a nursery so large that nothing moves afterwards.
module Main (main) where

import Control.Concurrent.MVar
import Control.Exception
import Control.Monad
import qualified Data.ByteString.Char8 as Strict
import qualified Data.ByteString.Lazy.Char8 as Lazy
import Data.IORef
import Data.Int
import qualified Data.Map as Map
import Foreign.StablePtr
import GHC.Arr (listArray)
import GHC.Exts
import GHC.Exts.Heap
import GHC.Exts.Heap.Closures (closureSize)
import GHC.IO (IO (..))
import System.Environment
import System.IO
import System.Mem

data Mixed = Mixed !Int8 String !Double !Int16 (Maybe Int) !Float
data Small = Small (SmallArray# String)

{-# NOINLINE three #-}
three :: Int -> String -> Int -> Int
three a b c = a + length b + c

{-# NOINLINE apply #-}
apply :: (a -> b -> c) -> a -> b -> IO c
apply f a b = evaluate (f a b)

{-# NOINLINE pair #-}
pair :: Int -> (Int, String)
pair n = (n, show n)

values :: Int -> IO [Box]
values n = do
  let text = show n
      later = pair n
      strict value = asBox <$> evaluate value
  _ <- evaluate (length text)
  sequence
    [ strict (Mixed 1 text 2 3 (Just n) 4), strict (Map.fromList [(k, show k) | k <- [n .. n + 20]])
    , strict (Strict.pack text), strict (Lazy.pack text), strict (toInteger n ^ (40 :: Int))
    , strict (listArray (0, n) (repeat text)), strict (\x -> three x text n)
    , asBox <$> newIORef text, asBox <$> newMVar text, asBox <$> apply three n text
    , pure (asBox (three n text n)), pure (asBox later), pure (asBox (fst later))
    , IO (\s -> case newSmallArray# 5# text s of
        (# s, new #) -> case unsafeFreezeSmallArray# new s of (# s, array #) -> (# s, asBox (Small array) #))
    ]

describe :: [String] -> Box -> IO [String]
describe seen box
  | not (inHeap box) || address box `elem` seen = pure seen
  | otherwise = do
      closure <- getBoxedClosureData box
      let kind = case closure of
            ConstrClosure {} -> modl closure ++ "." ++ name closure
            _ -> show (tipe (info closure))
          pointers = filter inHeap (allClosures closure)
      putStrLn (unwords (address box : show (8 * closureSize box) : kind : map address pointers))
      foldM describe (address box : seen) pointers
  where
    address = takeWhile (/= '/') . show
    inHeap = (>= (0x4200000000 :: Integer)) . read . address

main :: IO ()
main = do
  root <- getArgs >>= values . (+ 300) . length >>= newStablePtr
  performMajorGC >> performMajorGC
  deRefStablePtr root >>= foldM_ describe []
  putStrLn "ready" >> hFlush stdout
  void getLine
