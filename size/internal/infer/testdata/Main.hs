-- Draws in several packages, most of whose code has no constructor near it.
import qualified Data.Map as M
import qualified Data.IntSet as S
import qualified Data.Text as T
import qualified Data.Text.IO as T
import qualified Data.ByteString.Char8 as B
import Text.Printf
data Shape = Circle Double | Square Double deriving (Show, Read, Eq, Ord)
main = do
  t <- T.getContents
  let m = M.fromListWith (+) [(w, 1::Int) | w <- T.words (T.toLower t)]
  print (S.toList (S.fromList (M.elems m)), read (T.unpack t) :: Shape)
  B.putStrLn (B.unwords (B.words (B.pack (show m))))
  printf "%d\n" (M.size m)
