# Uses every command of release 0.1. Run it in an empty folder, with a build's name.
set -eu
here=$(dirname "$0")
on="--backend verilator --build $1"
exits() { wanted=$1; shift; status=0; "$@" || status=$?; test $status = "$wanted"; }

sabrium --version
test -f "$(sabrium simulator $on)"
sabrium demo --kem lightsaber --signer ml-dsa-44 $on

sabrium keygen --scheme ml-kem-512 -p kem.pub -k kem.key --format der --secret-form both $on
sabrium encaps -p kem.pub -c ct -s sent --hex $on
sabrium decaps -k kem.key -c ct -s received.hex $on
cmp sent received.hex

sabrium pubkey -k "$here/keys/ml-dsa-44/seed.raw" --scheme ml-dsa-44 -p - $on | cmp - "$here/keys/ml-dsa-44/public.pem"
cp "$here/keys/ml-dsa-44/public.pem" public.pem
cp "$here/keys/ml-dsa-44/seed.pem" secret.pem
printf hello > message
sabrium sign - -k secret.pem -s signature --context c --prehash sha2-512 --deterministic $on < message
sabrium verify message -p public.pem -s signature --context-hex 63 --prehash sha2-512 $on
exits 1 sabrium verify message -p public.pem -s signature $on
exits 2 sabrium sign message -k secret.pem -s signature $on

sabrium programs programs
sabrium asm programs/ml-kem/keygen.sasm -D LEVEL=1 -o keygen.img --listing keygen.txt
sabrium disasm keygen.img -o keygen.sasm
sabrium run keygen.sasm -i "seed=$here/keys/ml-kem-512/seed.raw" -o pk=pk -o sk=sk --no-dual-issue --lockstep $on
cmp pk "$here/keys/ml-kem-512/public.raw"
sabrium profile lightsaber keygen --case 1 --all --svg profile.svg --perfetto profile.json $on
test -s profile.svg -a -s profile.json

# Its status says whether the build meets its goals, which is no matter here.
sabrium bench --scheme lightsaber --cases 1 --signatures 0 --jobs 1 --json $on > bench.json || test $? = 1
for member in cycles paper_cycles goal_cycles floor_cycles single_issue_cycles saving_percent bus_cycles wipe_cycles \
    end_to_end_cycles key_loaded_cycles verdicts; do grep -q "\"$member\"" bench.json; done

seed=$(tr -d '\n' < "$here/keys/ml-dsa-44/seed.hex")
cat > prompt.json <<END
{"vsId": 1, "algorithm": "ML-DSA", "mode": "keyGen", "revision": "FIPS204", "testGroups":
 [{"tgId": 1, "testType": "AFT", "parameterSet": "ML-DSA-44", "tests": [{"tcId": 1, "seed": "$seed"}]}]}
END
sabrium acvp prompt.json --response response.json --no-compare --jobs 1 $on
grep -qiFf "$here/keys/ml-dsa-44/public.hex" response.json

sabrium tls serve -k secret.pem --host 127.0.0.1 --port 0 --connections 1 $on > server.log 2>&1 &
trap 'kill $! 2> /dev/null || true' EXIT
until port=$(grep -om1 '127\.0\.0\.1:[0-9]*' server.log); do kill -0 $!; sleep 0.1; done
sabrium tls connect -p public.pem --kem lightsaber --message hello --port "${port#*:}" --timeout 300 $on
wait $!
echo passed
