# Uses the commands that release 0.2 adds, but for `provider`. Run it in an empty folder, with the name of a build with a vault.
set -eu
here=$(dirname "$0")
on="--backend model --build $1"
SABRIUM_DEVICE_SECRET=$(sed -n 's/.*"device_secret": "\(.*\)".*/\1/p' "$here/vault.json")
export SABRIUM_DEVICE_SECRET

sabrium keygen --sealed --scheme ml-kem-512 -k new.pem -p new.pub $on
sabrium pubkey -k "$here/sealed/ml-kem-512/sealed.raw" -p - $on | cmp - "$here/sealed/ml-kem-512/public.pem"
sed -n 's/.*"ml-kem-512": "\(.*\)".*/\1/p' "$here/vault.json" > seed.hex
sabrium seal -k seed.hex --scheme ml-kem-512 --format pem -o - $on | cmp - "$here/sealed/ml-kem-512/sealed.pem"

printf '.include <sealed/decaps.sasm>\n' > decaps.sasm
sabrium asm decaps.sasm -D LEVEL=1 -o decaps.img --strict --build "$1"
sabrium digest decaps.img --build "$1" | grep -Eq '^[0-9a-f]{64}  decaps.img$'
head -c 768 /dev/zero > ct
sabrium run decaps.img -k new.pem -i ct=ct -o ss=ss $on
test "$(wc -c < ss)" -eq 32
echo passed
