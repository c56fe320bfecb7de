-- Values whose `show` is printed, to compare with what is read from outside. Each
-- line of input then plants the fault that it names.
{-# LANGUAGE ExistentialQuantification #-}
module Main (main) where

import Control.Concurrent
import Control.Exception
import Control.Monad
import qualified Data.ByteString as B
import qualified Data.ByteString.Internal as B (fromForeignPtr)
import qualified Data.ByteString.Char8 as C
import qualified Data.ByteString.Lazy as L
import qualified Data.ByteString.Short as S
import Data.IORef
import Data.Int
import qualified Data.Map as Map
import qualified Data.Set as Set
import qualified Data.Text as T
import qualified Data.Text.Lazy as TL
import Data.Word
import Foreign
import qualified Foreign.Concurrent
import GHC.Arr (listArray)
import GHC.Conc
import Numeric.Natural
import System.IO
import System.Mem

data Sample = forall a. Sample String a
data Shape = Dot | Circle Double | Shape :+ Shape deriving Show
data Packed = Packed !Int String

-- | Hides a value from the optimiser.
opaque :: a -> IO a
opaque x = newIORef x >>= readIORef
{-# NOINLINE opaque #-}

add :: Int -> Int -> Int -> Int
add a b c = a + b * c
{-# NOINLINE add #-}

plain :: String -> a -> IO Sample
plain name x = evaluate (length name) >> Sample name <$> evaluate x
{-# NOINLINE plain #-}

shown :: Show a => String -> a -> IO Sample
shown name x = putStrLn (name ++ "\t" ++ show x) >> plain name x
{-# NOINLINE shown #-}

foreignBytes :: (Ptr Word8 -> IO (ForeignPtr Word8)) -> IO B.ByteString
foreignBytes own = newArray [102, 102, 105] >>= own >>= \p -> evaluate (B.fromForeignPtr p 0 3)

samples :: Int -> IO [Sample]
samples n = do
  hello <- opaque "hello, world" >>= evaluate . C.pack
  text <- opaque (T.pack "na\239ve \128512 text")
  partial <- opaque add
  let ring = n : 1 : ring
      stream = iterate (+ 1) n
  _ <- evaluate (sum (take 3 ring) + sum (take 3 stream))
  sequence
    [ shown "int" (negate n), shown "word" (maxBound :: Word), shown "char" '\955'
    , shown "sized" (-3 :: Int8, -300 :: Int16, -70000 :: Int32, minBound :: Int64, 200 :: Word8, 65535 :: Word16, maxBound :: Word32)
    , shown "doubles" [1.5, -0.0, 1e7, 0.01, 100, 1 / 0 :: Double], shown "float" (0.1 :: Float)
    , shown "string" ("tab\t\"q\" \1234\&5 \SO\&H\DEL" ++ show n), shown "empty" ([] :: [Int])
    , shown "list" [n .. n + 4], shown "nested" (Just (Left (-n) :: Either Int ()), [(), ()], True)
    , shown "shape" (Circle (-2) :+ (Dot :+ Circle 0.5))
    , shown "integers" [toInteger n, 2 ^ (10 * n), negate (3 ^ (9 * n))], shown "naturals" [7, 2 ^ (10 * n) :: Natural]
    , shown "bytes" (B.take 5 (B.drop n hello)), shown "binary" (B.pack [0, 200, 49]), shown "no bytes" B.empty
    , shown "lazy" (L.fromChunks [hello, B.drop 5 hello]), shown "short" (S.toShort hello)
    , shown "text" (T.drop 2 text), shown "lazy text" (TL.fromChunks [text, text])
    , shown "map" (Map.fromList (zip [1 .. n] "abcdefg")), shown "set" (Just (Set.fromList [n, 1]), Set.empty :: Set.Set Int)
    , shown "c" =<< foreignBytes (newForeignPtr finalizerFree)
    , shown "haskell" =<< foreignBytes (\p -> Foreign.Concurrent.newForeignPtr p (free p))
    , shown "unowned" =<< foreignBytes newForeignPtr_
    , plain "ioref" =<< newIORef n, plain "mvar" =<< newMVar n, plain "empty mvar" =<< (newEmptyMVar :: IO (MVar ()))
    , plain "tvar" =<< newTVarIO n, plain "array" (listArray (0, 2 :: Int) [n, n, n])
    , plain "ring" ring, plain "stream" stream, plain "packed" (Packed n [])
    , plain "thunk" (Just (add n n n)), plain "partial" (partial n)
    ]

buffer :: Int -> IO B.ByteString
buffer size = opaque size >>= \n -> evaluate (B.replicate n 120)
{-# NOINLINE buffer #-}

plant :: Int -> String -> IO Sample
plant n what = case what of
  "healthy" -> do
    whole <- buffer 4000000
    pieces <- forM [0, 100 .. 3999999] $ \i -> evaluate (B.take 100 (B.drop i whole))
    small <- replicateM 20000 (buffer 40)
    let lazy = map (add n n) [1 .. 100000]
    _ <- evaluate (length lazy)
    kept <- buffer 2000000
    part <- evaluate (B.take 10 kept)
    plain what (pieces, small, lazy, kept, part, B.copy (B.take 10 kept))
  "slice" -> do
    whole <- buffer 3000000
    plain what =<< forM [0, 5, 1000] (\i -> evaluate (B.take 10 (B.drop i whole)))
  "pinned" -> plain what =<< replicateM 1000 (buffer 3000 >> buffer 2000 >> buffer 16 <* buffer 3000)
  "chain" -> do
    total <- newIORef n
    forM_ [1 .. 50000] $ \i -> modifyIORef total (add i n)
    plain what total
  _ -> plain what =<< replicateM 4 (Just . B.copy . B.take 10 <$> buffer 500000)

main :: IO ()
main = do
  n <- opaque 7
  let serve kept = do
        _ <- newStablePtr kept
        performMajorGC
        putStrLn "ready" >> hFlush stdout
        getLine >>= plant n >>= serve . pure
  samples n >>= serve
