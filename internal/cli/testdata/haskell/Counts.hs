-- Holds a known number of each constructor of Item, each through another kind of root or closure.
-- Given "busy", two threads allocate without end, so that collections come often and the items move.
module Main (main) where

import Control.Concurrent
import Control.Exception
import Control.Monad
import Data.IORef
import Foreign.StablePtr
import GHC.Arr (listArray)
import GHC.Conc
import System.Environment
import System.IO
import System.IO.Unsafe
import System.Mem
import System.Mem.Weak

data Item
  = InGlobal !Int | InStablePtr !Int | InArray !Int | InMVar !Int | InTVar !Int | InThunk !Int
  | InFunction !Int | InWeak !Int | OnBlockedStack !Int | OnDeepStack !Int | InHandler !Int
  | Shuffled !Int | Dropped !Int | Churn !Int

{-# NOINLINE items #-}
items :: (Int -> Item) -> Int -> IO [Item]
items make count = mapM (evaluate . make) [1 .. count]

{-# NOINLINE use #-}
use :: a -> IO ()
use = void . evaluate

{-# NOINLINE global #-}
global :: IORef [Item]
global = unsafePerformIO (newIORef [])

-- Leaves one item in each of many frames, which fill several chunks of stack.
{-# NOINLINE descend #-}
descend :: IO () -> Int -> IO ()
descend bottom 0 = bottom
descend bottom depth = do
  [item] <- items OnDeepStack 1
  descend bottom (depth - 1)
  use item

{-# NOINLINE shuffle #-}
shuffle :: IORef [Item] -> IO ()
shuffle ref = forever $ do
  atomicModifyIORef' ref (\list -> (reverse list, ()))
  items Churn 300 >>= use

main :: IO ()
main = do
  busy <- elem "busy" <$> getArgs
  items InGlobal 1001 >>= writeIORef global
  _ <- items InStablePtr 1002 >>= newStablePtr
  array <- items InArray 1003 >>= evaluate . listArray (1 :: Int, 1003) >>= newIORef
  mvar <- items InMVar 1004 >>= newMVar
  tvar <- items InTVar 1005 >>= newTVarIO
  thunk <- items InThunk 1006 >>= newIORef . length
  function <- items InFunction 1007 >>= \list -> newIORef (\n -> drop n list)
  weak <- items InWeak 1008 >>= \list -> mkWeak mvar list Nothing
  shuffled <- items Shuffled 1009 >>= newIORef

  arrived <- newEmptyMVar
  never <- newEmptyMVar
  let block = putMVar arrived () >> takeMVar never
      start thread = forkIO thread >> takeMVar arrived
  replicateM_ 10 $ start $ items OnBlockedStack 101 >>= \list -> block >> use list
  start $ items InHandler 1011 >>= \list -> block `onException` use list
  start $ descend block 10012

  -- These are promoted and then dropped, so they still lie in the old generation.
  dropped <- items Dropped 5000 >>= newIORef
  performMajorGC >> performMajorGC
  writeIORef dropped []

  when busy $ replicateM_ 2 $ forkIO $ shuffle shuffled
  putStrLn "ready" >> hFlush stdout
  _ <- getLine
  readIORef global >>= use
  use (array, mvar, tvar, thunk, function, weak, shuffled, never, dropped)
