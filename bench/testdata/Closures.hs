-- Holds as many closures as its argument says until standard input ends: the nodes of
-- a map, each with its key, a record, and a thunk in that record.
import qualified Data.Map.Strict as Map
import System.Environment
import System.IO
import System.Mem
import System.Posix.Process

data Order = Order !Int !Double String

main :: IO ()
main = do
  [count] <- map read <$> getArgs
  let orders = Map.fromDistinctAscList [(n, Order n 0 (show n)) | n <- [1000 .. 999 + count `div` 4]]
  orders `seq` performMajorGC
  getProcessID >>= print
  hFlush stdout
  _ <- isEOF
  sum [length name | Order _ _ name <- Map.elems (Map.take 1 orders)] `seq` pure ()
